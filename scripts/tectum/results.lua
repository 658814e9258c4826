--- A table of results: plain rows, and the ways to select, summarize, plot and save them.
local cells = require("tectum.results.cells")
local errors = require("tectum.errors")
local groups = require("tectum.results.groups")
local settings = require("tectum.settings")
local statistics = require("tectum.results.statistics")
local tables = require("tectum.tables")
local results = {}

local SUMMARY_COLUMNS = { "column", "rows", "missing", "trials", "mean", "median", "low", "high" }

results.schema = settings.declare("summary", {
  by = { type = "any", default = {}, check = groups.names, help = "The column, or list of columns, to group by." },
  seed = { type = "integer", min = -2 ^ 53, max = 2 ^ 53, default = 1, help = "Of the bootstrap." },
})

---@class tectum.Change A live setting's change. In a sweep it also has the trial's axis values.
---@field n integer Saccades done.
---@field time number?
---@field frame integer?
---@field key string
---@field value any
---@field ramp boolean?

---@class tectum.Results
---@field rows table[]
---@field axes string[] A trial is one combination of these columns' values.
---@field changes tectum.Change[]
---@field key table<string, any>? Of a group: the values that its rows share.
---@field private leading string[]
---@field private inherited string[] The columns of the table that this one was selected from.
local Results = { __tostring = require("tectum.results.printing").text }
Results.__index = Results

---@param rows table[]
---@param leading string[]? Columns that come first, and exist even if no row has them.
---@param about { axes: string[]?, changes: tectum.Change[]? }?
---@return tectum.Results
function results.new(rows, leading, about)
  if type(rows) ~= "table" then
    errors.usage("results: the rows must be a list of tables, not %s", errors.describe(rows))
  end
  for i, row in ipairs(rows) do
    if type(row) ~= "table" then
      errors.usage("results: row %s must be a table, not %s", i, errors.describe(row))
    end
  end
  return setmetatable({
    rows = rows,
    leading = leading or {},
    inherited = {},
    axes = about and about.axes or {},
    changes = about and about.changes or {},
  }, Results)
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

--- Raises, with the nearest name, unless the table has the column or has no columns at all.
---@param owner string Starts the error message.
---@param column any
function Results:check_column(owner, column)
  for _, row in ipairs(self.rows) do
    if row[column] ~= nil then
      return
    end
  end
  local columns = self:columns()
  if #columns > 0 and not tables.find(columns, column) then
    errors.unknown(owner, "column", column, columns)
  end
end

---@param wanted any A value, a list of values, or a predicate. A table with named fields is one value.
---@return fun(value: any): any
local function as_predicate(wanted)
  if type(wanted) == "function" then
    return wanted
  end
  local accepted = { [groups.key(wanted)] = true }
  for _, item in ipairs(type(wanted) == "table" and #tables.keys(wanted) == 0 and wanted or {}) do
    accepted[groups.key(item)] = true
  end
  return function(value)
    return value == value and accepted[groups.key(value)] -- NaN equals nothing.
  end
end

---@param self tectum.Results
---@param conditions table<string, any>
---@return fun(row: table): boolean
local function row_predicate(self, conditions)
  local predicates = {}
  for column, wanted in pairs(conditions) do
    self:check_column("where", column)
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

--- Some of the rows, with all that is known about the whole.
---@param rows table[]
---@param columns string[]
---@return tectum.Results
function Results:selection(rows, columns)
  return setmetatable(tables.merge(self, { rows = rows, inherited = columns }), Results)
end

--- The rows that meet every condition. They are shared with this table, not copied.
---@param conditions table<string, any>|fun(row: table): any By column: a value, a list of values or a predicate.
---@return tectum.Results
function Results:where(conditions)
  local accepts = conditions
  if type(conditions) == "table" then
    accepts = row_predicate(self, conditions)
  elseif type(conditions) ~= "function" then
    errors.usage("where takes { column = value } or a function of a row, not %s", errors.describe(conditions))
  end
  local rows = {}
  for _, row in ipairs(self.rows) do
    rows[#rows + 1] = accepts(row) and row or nil
  end
  return self:selection(rows, self:columns())
end

--- The rows of each combination of values in the columns `by`.
---@param owner string
---@param by string[]
---@return table[][]
function Results:split(owner, by)
  for _, column in ipairs(by) do
    self:check_column(owner, column)
  end
  return groups.nested(self.rows, by)
end

--- One table for each combination of values, in order of first appearance. Its `key` has those values by column.
---@param by string|string[]
---@return tectum.Results[]
function Results:groups(by)
  local names, columns, list = groups.names(by, "groups: what to group by"), self:columns(), {}
  for i, rows in ipairs(self:split("groups", names)) do
    list[i] = self:selection(rows, columns)
    list[i].key = groups.values(rows, names)
  end
  return list
end

--- The numbers in a column, without the missing ones.
---@param rows table[]
---@param column string
---@param owner string
---@return number[]
local function numbers(rows, column, owner)
  local values = {}
  for _, row in ipairs(rows) do
    values[#values + 1] = cells.number(row, column, owner)
  end
  return values
end

--- The mean of a column.
---@param column string
---@return number? mean nil over no values.
---@return integer missing
function Results:mean(column)
  self:check_column("mean", column)
  local values = numbers(self.rows, column, "mean")
  return statistics.mean(values), #self.rows - #values
end

--- The median of a column.
---@param column string
---@return number? median nil over no values.
---@return integer missing
function Results:median(column)
  self:check_column("median", column)
  local values = numbers(self.rows, column, "median")
  return statistics.median(values), #self.rows - #values
end

--- Each trial's mean. A trial whose rows all lack the value gives NaN, so that it cannot go unnoticed.
---@param column string
---@return number[]
function Results:trials(column)
  self:check_column("trials", column)
  local means = {}
  for i, rows in ipairs(groups.split(self.rows, self.axes)) do
    means[i] = statistics.mean(numbers(rows, column, "trials")) or (0 / 0)
  end
  return means
end

--- One row of a summary.
---@param rows table[]
---@param axes string[]
---@param column string
---@param seed integer
---@return table
local function summarize(rows, axes, column, seed)
  local sums, counts = {}, {}
  for _, trial in ipairs(groups.split(rows, axes)) do
    local values = numbers(trial, column, "summary")
    if #values > 0 then
      sums[#sums + 1], counts[#counts + 1] = statistics.sum(values), #values
    end
  end
  local values = numbers(rows, column, "summary")
  local row = { column = column, rows = #rows, missing = #rows - #values, trials = #sums }
  row.mean = statistics.mean(values)
  row.median = statistics.median(values)
  row.low, row.high = statistics.mean_interval(sums, counts, seed)
  return row
end

--- For each group and column: counts, the mean and median over rows, and the mean's 95% interval over trials.
---@param given string|table A column, or { column, ..., by = , seed = }.
---@return tectum.Results
function Results:summary(given)
  local options, columns = type(given) == "table" and tables.merge(given) or { given }, {}
  for i, item in ipairs(options) do
    for _, column in ipairs(groups.names(item, "summary: what to summarize")) do
      self:check_column("summary", column)
      columns[#columns + 1] = column
    end
    options[i] = nil
  end
  options = results.schema:resolve(options)
  if #columns == 0 then
    errors.usage("summary needs a column: summary{ 'true_error', by = 'learner' }")
  end
  local leading, summary = { tables.unpack(options.by) }, {}
  for _, name in ipairs(SUMMARY_COLUMNS) do
    if tables.find(options.by, name) then
      errors.usage("summary: cannot group by '%s', a name that the summary uses itself; rename that column", name)
    end
    leading[#leading + 1] = name
  end
  for _, rows in ipairs(#options.by > 0 and self:split("summary", options.by) or { self.rows }) do
    for _, column in ipairs(columns) do
      summary[#summary + 1] =
        tables.merge(groups.values(rows, options.by), summarize(rows, self.axes, column, options.seed))
    end
  end
  return results.new(summary, leading)
end

--- Draws a figure; see `tectum.figure`.
---@param options table
---@return tectum.Results self
function Results:plot(options)
  require("tectum.figure").plot(self, options)
  return self
end

--- Writes the rows in the format that the path's extension names.
---@param path string A .csv, .jsonl, .md or .tex file.
---@return tectum.Results self
function Results:save(path)
  require("tectum.results.export").save(path, self.rows, self:columns())
  return self
end

return results
