local T = require("tectum")
local pictures = require("spec.support.pictures")
local map, rows, refuses = pictures.map, pictures.rows, pictures.refuses

describe("map:apply", function()
  local ramp = pictures.map_of(131, 97, function(x, y)
    return x + 1000 * y
  end)

  it("hands over the output, each input, the width and the row's number", function()
    local result = T.map(131, 97):apply(function(out, a, b, width, y)
      for x = 0, width - 1 do
        out[x] = b[width - 1 - x] - a[x] - 1000 * y
      end
    end, ramp, ramp * 2)
    local expected = pictures.map_of(131, 97, function(x)
      return 260 - 3 * x
    end)
    assert.same(rows(expected), rows(result))
  end)

  it("leaves skipped pixels alone", function()
    local result = map({ { 1, 2 }, { 3, 4 } }):apply(function(out, _, y)
      out[y] = 9
    end)
    assert.same({ { 9, 2 }, { 3, 9 } }, rows(result))
  end)

  it("may be called from its own callback", function()
    local result = T.map(1, 2):apply(function(out, a)
      local inner = T.map(1, 2):apply(function(inner_out, b)
        inner_out[0] = a[0] * b[0]
      end, map { { 10 }, { 100 } })
      out[0] = inner:sum()
    end, map { { 1 }, { 2 } })
    assert.same({ { 110 }, { 220 } }, rows(result))
  end)

  it("refuses an index outside the row, even in a hot loop", function()
    for _, index in ipairs { -1, 131, 0.5, 2 ^ 32, "x" } do
      for _, side in ipairs { "read", "write" } do
        refuses("is not in the row, which runs from 0 to 130", ramp.apply, T.map(131, 97), function(out, a, width, y)
          for x = 0, width - 1 do
            local chosen = y == 96 and x == 130 and index or x
            out[side == "write" and chosen or x] = a[side == "read" and chosen or x]
          end
        end, ramp)
      end
    end
  end)

  it("refuses what is not a number, and wrong inputs", function()
    local out = T.map(2, 1)
    local function nothing() end
    refuses("out[1] must be a number, not false", out.apply, out, function(row)
      row[1] = false
    end)
    refuses("input 1 is also the output", out.apply, out, nothing, out)
    refuses("input 2 is 131x97 but the output is 2x1", out.apply, out, nothing, T.map(2, 1), ramp)
    refuses("input 1 must be a map, not nil", out.apply, out, nothing, nil)
    refuses("the function was nil", out.apply, out)
  end)

  it("never lets the callback read its output or change an input", function()
    assert.has_error(function()
      T.map(1, 1):apply(function(out)
        out[0] = out[0] + 1
      end)
    end)
    local input = T.map(1, 1)
    pcall(input.apply, T.map(1, 1), function(_, a)
      a[0] = 1
    end, input)
    assert.equal(0, input:sum())
  end)

  it("keeps a row harmless after the call, and after an error", function()
    local kept
    local out = T.map(1, 1):apply(function(row)
      kept = row
    end)
    pcall(function()
      kept[0] = 1
    end)
    assert.equal(0, out:sum())

    pcall(out.apply, T.map(400, 300), function(_, a)
      kept = a
      error("stop")
    end, T.map(400, 300) + 7)
    for _ = 1, 4 do
      collectgarbage()
      assert.equal(0, (T.map(400, 300) + T.map(400, 300)):sum()) -- Would reuse the pixels, were they freed.
    end
    assert.equal(7, kept[399])
  end)
end)
