--- One value of a table of results, as text or as a number.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local tables = require("tectum.tables")
local cells = {}

local MAX_DEPTH = 4 -- Of a table in a cell.
local MAX_EXACT_LABEL = 12 -- Characters.

---@param value any
---@param depth integer
---@return string
local function spell(value, depth)
  local kind = type(value)
  if kind == "number" then
    return base.format(value)
  elseif kind == "string" or kind == "boolean" then
    return tostring(value)
  elseif kind ~= "table" or depth > MAX_DEPTH then
    return kind
  end
  local parts = {}
  for i, item in ipairs(value) do
    parts[i] = spell(item, depth + 1)
  end
  for _, key in ipairs(tables.keys(value)) do
    parts[#parts + 1] = key .. " = " .. spell(value[key], depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

--- Any value as text that is the same in every run, with numbers that read back exactly.
---@param value any
---@return string
function cells.text(value)
  return value == nil and "" or spell(value, 1)
end

--- The same on one line.
---@param value any
---@return string
function cells.line(value)
  return (cells.text(value):gsub("[^ -~\128-\255]", " "))
end

--- The same, with a number rounded to three decimals, or to three digits if it is small.
---@param value any
---@return string
function cells.rounded(value)
  if type(value) == "number" and value ~= 0 and math.abs(value) < math.huge then
    local decimals = math.max(3, 2 - math.floor(math.log(math.abs(value), 10)))
    value = tonumber(decimals <= 20 and base.format(value, decimals) or ("%.3g"):format(value))
  end
  return cells.line(value)
end

--- Two values as they are compared: rounded, unless that makes them look alike.
---@param value any
---@param limit any
---@return string value
---@return string limit
function cells.compared(value, limit)
  local show = cells.rounded(value) == cells.rounded(limit) and cells.text or cells.rounded
  return show(value), show(limit)
end

--- A value that names something, such as an axis's: exact unless that is long.
---@param value any
---@return string
function cells.label(value)
  local exact = cells.line(value)
  return #exact <= MAX_EXACT_LABEL and exact or cells.rounded(value)
end

--- A cell as a number. Booleans count as 0 and 1, NaN is missing, and anything else raises.
---@param row table
---@param column string
---@param owner string Starts the error message.
---@return number?
function cells.number(row, column, owner)
  local value = row[column]
  local kind = type(value)
  if kind == "number" then
    return value == value and value or nil
  elseif kind == "boolean" then
    return value and 1 or 0
  elseif value ~= nil then
    errors.usage("%s: %s must hold numbers or booleans, but a row has %s", owner, column, errors.describe(value))
  end
end

--- Such as "1 row" and "2 rows".
---@param count integer
---@param noun string
---@return string
function cells.count(count, noun)
  return base.format(count) .. " " .. noun .. (count == 1 and "" or "s")
end

return cells
