--- Small pictures written out as numbers, and the errors that their methods raise.
local T = require("tectum")
local assert = require("luassert")
local pictures = {}

--- A map from rows of numbers.
function pictures.map(rows)
  return pictures.map_of(#rows[1], #rows, function(x, y)
    return rows[y + 1][x + 1]
  end)
end

function pictures.map_of(width, height, value_at)
  local map = T.map(width, height)
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      map:set(x, y, value_at(x, y))
    end
  end
  return map
end

function pictures.rows(map)
  local rows = {}
  for y = 0, map.height - 1 do
    rows[y + 1] = {}
    for x = 0, map.width - 1 do
      rows[y + 1][x + 1] = map:get(x, y)
    end
  end
  return rows
end

--- The message of the error that `call` raises, which must be of that kind and name a line of the spec.
function pictures.refusal(kind, call, ...)
  local ok, err = pcall(call, ...)
  assert.is_false(ok)
  assert.equal(kind, err.kind, tostring(err))
  assert.matches("spec", err.place)
  return err.message
end

--- Asserts that `call(...)` is refused as a mistake, with `words` in the message.
function pictures.refuses(words, call, ...)
  assert.matches(words, pictures.refusal("usage", call, ...), 1, true)
end

return pictures
