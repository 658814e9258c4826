--- A table of results: plain rows, and the ways to select, summarize and save them.
local base = require("tectum.core.base")
local csv = require("tectum.csv")
local errors = require("tectum.errors")
local tables = require("tectum.tables")
local results = {}

local MAX_DEPTH = 4 -- Of a table in a cell.
local PRINTED_AT_EACH_END, PRINTED_CHARACTERS = 10, 40

---@class tectum.Results
---@field rows table[]
---@field private leading string[]
---@field private inherited string[] The columns of the table that this one was selected from.
local Results = {}
Results.__index = Results

---@param rows table[]
---@param leading string[]? Columns that come first, and exist even if no row has them.
---@return tectum.Results
function results.new(rows, leading)
  if type(rows) ~= "table" then
    errors.usage("results: the rows must be a list of tables, not %s", errors.describe(rows))
  end
  for i, row in ipairs(rows) do
    if type(row) ~= "table" then
      errors.usage("results: row %s must be a table, not %s", i, errors.describe(row))
    end
  end
  return setmetatable({ rows = rows, leading = leading or {}, inherited = {} }, Results)
end

--- The leading columns in their order, then the others sorted.
---@return string[]
function Results:columns()
  local columns, others = { tables.unpack(self.leading) }, {}
  for _, column in ipairs(self.inherited) do
    others[column] = true
  end
  for _, row in ipairs(self.rows) do
    for column in pairs(row) do
      others[column] = true
    end
  end
  for _, column in ipairs(tables.keys(others)) do
    columns[#columns + 1] = not tables.find(self.leading, column) and column or nil
  end
  return columns
end

---@param owner string
---@param column any
---@param columns string[]
local function check_column(owner, column, columns)
  if #columns > 0 and not tables.find(columns, column) then
    errors.unknown(owner, "column", column, columns)
  end
end

--- Any value as text that is the same in every run.
---@param value any
---@param depth integer
---@return string
local function as_text(value, depth)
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
    parts[i] = as_text(item, depth + 1)
  end
  for _, key in ipairs(tables.keys(value)) do
    parts[#parts + 1] = key .. " = " .. as_text(value[key], depth + 1)
  end
  return "{" .. table.concat(parts, ", ") .. "}"
end

---@param wanted any A value, a list of values, or a predicate.
---@return fun(value: any): any
local function as_predicate(wanted)
  if type(wanted) == "function" then
    return wanted
  end
  local accepted = {}
  for _, item in ipairs(type(wanted) == "table" and wanted or { wanted }) do
    if item == item then -- NaN equals nothing, and cannot be a key.
      accepted[item] = true
    end
  end
  return function(value)
    return accepted[value] or value == wanted
  end
end

---@param conditions table<string, any>
---@param columns string[]
---@return fun(row: table): boolean
local function row_predicate(conditions, columns)
  local predicates = {}
  for column, wanted in pairs(conditions) do
    check_column("where", column, columns)
    predicates[column] = as_predicate(wanted)
  end
  local order = tables.keys(predicates)
  return function(row)
    for _, column in ipairs(order) do
      if row[column] == nil or not predicates[column](row[column]) then
        return false
      end
    end
    return true
  end
end

--- The rows that meet every condition. They are shared with this table, not copied.
---@param conditions table<string, any>|fun(row: table): any By column: a value, a list of values or a predicate.
---@return tectum.Results
function Results:where(conditions)
  local columns, accepts = self:columns(), conditions
  if type(conditions) == "table" then
    accepts = row_predicate(conditions, columns)
  elseif type(conditions) ~= "function" then
    errors.usage("where takes { column = value } or a function of a row, not %s", errors.describe(conditions))
  end
  local rows = {}
  for _, row in ipairs(self.rows) do
    rows[#rows + 1] = accepts(row) and row or nil
  end
  return setmetatable({ rows = rows, leading = self.leading, inherited = columns }, Results)
end

--- A column's numbers, and how many rows have none. Booleans count as 0 and 1, and NaN as missing.
---@param self tectum.Results
---@param owner string
---@param column string
---@return number[] values
---@return integer missing
local function numbers(self, owner, column)
  local values = {}
  for i, row in ipairs(self.rows) do
    local value = row[column]
    if type(value) == "boolean" then
      value = value and 1 or 0
    elseif value ~= nil and type(value) ~= "number" then
      errors.usage("%s: %s must hold numbers or booleans, but row %s has %s", owner, column, i, errors.describe(value))
    end
    values[#values + 1] = value == value and value or nil
  end
  if #values == 0 then
    check_column(owner, column, self:columns())
  end
  return values, #self.rows - #values
end

---@param column string
---@return number? mean nil over no values.
---@return integer missing
function Results:mean(column)
  local values, missing = numbers(self, "mean", column)
  local sum = 0.0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  return #values > 0 and sum / #values or nil, missing
end

---@param column string
---@return number? median nil over no values.
---@return integer missing
function Results:median(column)
  local values, missing = numbers(self, "median", column)
  table.sort(values)
  local low, high = values[math.floor((#values + 1) / 2)], values[math.floor(#values / 2) + 1]
  return low and (low == high and low or low / 2 + high / 2), missing
end

---@param path string A .csv file.
---@return tectum.Results self
function Results:save(path)
  if type(path) ~= "string" or not path:lower():find("%.csv$") then
    local extension = type(path) == "string" and path:match("%.[^./]+$")
    errors.usage("save: results are written as .csv, not as %s", extension or errors.describe(path))
  end
  csv.write(path, self:columns(), #self.rows, function(row, column)
    local value = self.rows[row][column]
    if value == nil or type(value) == "number" then
      return value
    end
    return as_text(value, 1)
  end)
  return self
end

---@param text string
---@return integer
local function characters(text)
  return select(2, text:gsub("[^\128-\191]", ""))
end

--- A cell on one short line, with a number rounded to three decimals, or to three digits if it is small.
---@param value any
---@return string
local function brief(value)
  if type(value) == "number" and value ~= 0 then
    local decimals = math.abs(value) < 0.1 and 2 - math.floor(math.log(math.abs(value), 10)) or 3
    value = tonumber(base.format(value, math.min(decimals, 20))) or value
  end
  local text = value == nil and "" or as_text(value, 1):gsub("%c", " ")
  if characters(text) > PRINTED_CHARACTERS then
    return text:match(("[^\128-\191][\128-\191]*"):rep(PRINTED_CHARACTERS - 3)) .. "..."
  end
  return text
end

--- The first and last rows in aligned columns, without the columns that are empty there.
function Results:__tostring()
  local count, shown, lines = #self.rows, {}, { "" }
  for i, row in ipairs(self.rows) do
    if i <= PRINTED_AT_EACH_END or i > count - PRINTED_AT_EACH_END then
      shown[#shown + 1], lines[#lines + 1] = row, ""
    end
  end
  for _, column in ipairs(self:columns()) do
    local cells, width = { brief(column) }, 0
    for i, row in ipairs(shown) do
      cells[i + 1] = brief(row[column])
      width = math.max(width, characters(cells[i + 1]))
    end
    for i, cell in ipairs((width > 0 or count == 0) and cells or {}) do
      lines[i] = lines[i] .. (" "):rep(math.max(width, characters(cells[1])) - characters(cell)) .. cell .. "  "
    end
  end
  if count > #shown then
    table.insert(lines, PRINTED_AT_EACH_END + 2, "...")
  end
  lines[#lines + 1] = count == 1 and "(1 row)" or ("(%d rows)"):format(count)
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"))
end

return results
