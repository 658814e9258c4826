--- Splits rows by the values in some of their columns.
local cells = require("tectum.results.cells")
local errors = require("tectum.errors")
local groups = {}

local MISSING = {} -- Stands in for nil and NaN, which cannot be keys.

--- A column's name or a list of names, as a list. It has the form of a setting's check.
---@param value any
---@param name string Starts the error message.
---@return string[]
function groups.names(value, name)
  local names = type(value) == "table" and value or { value }
  for key, item in pairs(names) do
    if type(key) ~= "number" or type(item) ~= "string" then
      errors.usage("%s must be a column's name or a list of names, not %s", name, errors.describe(item))
    end
  end
  return names
end

--- A table key that equal cells share.
---@param value any
---@return any
function groups.key(value)
  if value == nil or value ~= value then
    return MISSING
  end
  return type(value) == "table" and cells.text(value) or value
end

--- The rows of each combination of values, in order of first appearance. Rows that lack a value form groups too.
---@param rows table[]
---@param columns string[]
---@return table[][]
function groups.split(rows, columns)
  if #columns == 0 then
    return { rows[1] and rows }
  end
  local list, tree = {}, {}
  for _, row in ipairs(rows) do
    local node = tree
    for depth = 1, #columns do
      local key = groups.key(row[columns[depth]])
      if not node[key] then
        node[key] = {}
        list[#list + 1] = depth == #columns and node[key] or nil
      end
      node = node[key]
    end
    node[#node + 1] = row
  end
  return list
end

--- The same groups, in the order of a table of contents: by the first column, within that by the second, and so on.
---@param rows table[]
---@param columns string[]
---@return table[][]
function groups.nested(rows, columns)
  local list = { rows[1] and rows }
  for _, column in ipairs(columns) do
    local finer = {}
    for _, group in ipairs(list) do
      for _, part in ipairs(groups.split(group, { column })) do
        finer[#finer + 1] = part
      end
    end
    list = finer
  end
  return list
end

--- The values that a group shares.
---@param rows table[]
---@param columns string[]
---@return table<string, any>
function groups.values(rows, columns)
  local values = {}
  for _, column in ipairs(columns) do
    values[column] = rows[1][column]
  end
  return values
end

return groups
