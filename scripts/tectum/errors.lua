--- Error values: each has a kind, and names the line of the user's call.
local base = require("tectum.core.base")
local errors = {}

---@alias tectum.ErrorKind "usage"|"io"|"device"|"timeout"

---@class tectum.Error
---@field kind tectum.ErrorKind
---@field message string
---@field cause string? For programs: a word such as "permission" or "hangup".
---@field place string? "file:line" of the user's call.
---@field incomplete boolean? The run was cut short, rather than wrong.
local Error = {}

function Error:__tostring()
  return self.place and self.place .. ": " .. self.message or self.message
end

function Error.__concat(left, right)
  return tostring(left) .. tostring(right)
end

--- Where this library's files are: built in, or on package.path.
local ROOT = debug.getinfo(1, "S").source:match("^(.*)tectum.errors%.lua$")

---@param source string
---@return boolean
local function is_library(source)
  return source:sub(1, 10) == "@[tectum]/" or source:match("^(.*)tectum[/.]") == ROOT
end

--- The nearest line on the stack that is neither C nor this library.
---@return string?
local function callers_place()
  for level = 2, math.huge do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      return nil
    elseif frame.currentline > 0 and not is_library(frame.source) then
      return frame.short_src .. ":" .. frame.currentline
    end
  end
end

---@param kind tectum.ErrorKind
---@param message string
---@param cause string?
---@return tectum.Error
function errors.new(kind, message, cause)
  local err = { kind = kind, message = message, cause = cause, place = callers_place() }
  err.incomplete = kind == "device" or cause == "interrupted" or nil
  return setmetatable(err, Error)
end

--- The kind of one of our errors; nil for any other value.
---@param value any
---@return tectum.ErrorKind?
function errors.kind_of(value)
  return getmetatable(value) == Error and value.kind or nil
end

--- Each %s of `template` takes one value; numbers read the same on both Luas.
---@param template string
---@param ... any
---@return string
local function fill(template, ...)
  local values, taken = { ... }, 0
  local message = template:gsub("%%s", function()
    taken = taken + 1
    local value = values[taken]
    return type(value) == "number" and base.format(value) or tostring(value)
  end)
  return message
end

---@param kind tectum.ErrorKind
---@param template string With a %s for each value.
---@param ... any
function errors.raise(kind, template, ...)
  error(errors.new(kind, fill(template, ...)))
end

--- Raises a device's failure.
---@param cause string
---@param template string
---@param ... any
function errors.device(cause, template, ...)
  error(errors.new("device", fill(template, ...), cause))
end

--- Raises a timeout that cuts a run short.
---@param template string
---@param ... any
function errors.incomplete(template, ...)
  local err = errors.new("timeout", fill(template, ...))
  err.incomplete = true
  error(err)
end

--- Raises a caller's mistake.
---@param template string
---@param ... any
function errors.usage(template, ...)
  errors.raise("usage", template, ...)
end

--- A value as it reads in "must be a number, not ...".
---@param value any
---@return string
function errors.describe(value)
  local kind = type(value)
  if kind == "string" then
    return "'" .. (#value > 60 and value:sub(1, 57) .. "..." or value) .. "'"
  elseif kind == "number" then
    return base.format(value)
  elseif kind == "table" or kind == "function" then
    return "a " .. kind
  end
  return tostring(value)
end

--- Edits (insert, delete, replace, swap neighbors) that turn one word into another.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local cost = {}
  for i = 0, #a do
    cost[i] = { [0] = i }
    for j = 1, #b do
      local best = j
      if i > 0 then
        local replace = cost[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
        best = math.min(replace, cost[i - 1][j] + 1, cost[i][j - 1] + 1)
        if i > 1 and j > 1 and a:sub(i - 1, i) == b:sub(j - 1, j):reverse() then
          best = math.min(best, cost[i - 2][j - 2] + 1)
        end
      end
      cost[i][j] = best
    end
  end
  return cost[#a][#b]
end

--- Raises "<owner>: unknown <noun> 'name'", with the nearest valid name, or all of them when none is near.
---@param owner string
---@param noun string
---@param name any
---@param valid string[]
function errors.unknown(owner, noun, name, valid)
  local typed = tostring(name):lower():sub(1, 60)
  local nearest, least = nil, math.max(2, #typed / 3) + 0.5
  for _, candidate in ipairs(valid) do
    local distance = edit_distance(typed, candidate:lower())
    if distance < least then
      nearest, least = candidate, distance
    end
  end
  local hint = nearest and "did you mean '" .. nearest .. "'?" or "choose from: " .. table.concat(valid, ", ")
  errors.usage("%s: unknown %s %s (%s)", owner, noun, errors.describe(name), #valid > 0 and hint or "it takes none")
end

return errors
