--- Small helpers for tables, the same on both Luas.
local errors = require("tectum.errors")
local tables = {}

tables.unpack = rawget(table, "unpack") or rawget(_G, "unpack")

---@param a string
---@param b string
---@return boolean
local function has_lower_bytes(a, b)
  local position = 1
  while position <= #a and a:byte(position) == b:byte(position) do
    position = position + 1
  end
  return (a:byte(position) or -1) < (b:byte(position) or -1)
end

--- The string keys, sorted, because the order of `pairs` changes between runs.
---@param t table
---@return string[]
function tables.keys(t)
  local keys = {}
  for key in pairs(t) do
    if type(key) == "string" then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, os.setlocale(nil, "collate") ~= "C" and has_lower_bytes or nil) -- On 5.4, < follows the locale.
  return keys
end

--- A new table with the fields of each argument; later ones win.
---@param ... table?
---@return table
function tables.merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

if rawget(_G, "jit") then
  rawget(_G, "jit").off(tables.merge) -- Compiled by Debian 12's LuaJIT, it has on rare runs lost a field.
end

---@param list any[]
---@param value any
---@return integer? position
function tables.find(list, value)
  for position, item in ipairs(list) do
    if item == value then
      return position
    end
  end
end

--- The whole numbers from 1 to `last`, or from `first` to `last`, both included.
---@param first integer
---@param last integer?
---@return integer[]
function tables.range(first, last)
  if last == nil then
    first, last = 1, first
  end
  for _, bound in ipairs({ first or false, last or false }) do
    if type(bound) ~= "number" or bound % 1 ~= 0 then
      errors.usage("range takes whole numbers, not %s", errors.describe(bound))
    end
  end
  if last - first >= 1e7 then
    errors.usage("range: %s to %s is past the limit of ten million numbers", first, last)
  end
  local numbers = {}
  for number = math.floor(first), last do
    numbers[#numbers + 1] = number
  end
  return numbers
end

return tables
