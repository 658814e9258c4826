--- T.expect: a claim about a result, which decides whether the run passes.
local cells = require("tectum.results.cells")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local tables = require("tectum.tables")
local expect = {}

-- stylua: ignore
local OPERATORS = {
  ["<"] = function(a, b) return a < b end,
  ["<="] = function(a, b) return a <= b end,
  [">"] = function(a, b) return a > b end,
  [">="] = function(a, b) return a >= b end,
  ["=="] = function(a, b) return a == b end,
  ["~="] = function(a, b) return a ~= b end,
}

---@class tectum.Expectation
---@field name string
---@field value number?
---@field values number[]? The list that `value` is the median of.
---@field operator string
---@field limit number?
---@field passed boolean
---@field reason string? Why it could not be judged.

--- The median of a list, or nil and why it has none. A gap fails it, since the worst trial may be the one missing.
---@param name string
---@param list table
---@return number?
---@return string? reason
local function median_of(name, list)
  local rows, count = {}, 0
  for position, value in pairs(list) do
    if type(position) ~= "number" or type(value) ~= "number" then
      errors.usage("expect: '%s' needs a number or a list of numbers, such as results:trials('error')", name)
    end
    rows[#rows + 1], count = value == value and { value = value } or nil, math.max(count, position)
  end
  if count == 0 then
    return nil, "there are no values"
  elseif #rows < count then
    return nil, ("%d of %d values are missing"):format(count - #rows, count)
  end
  return (require("tectum.results").new(rows):median("value"))
end

--- Such as "pass  readapts: 0.41 < 2 (the median of 20)".
---@param verdict tectum.Expectation
---@return string
function expect.describe(verdict)
  local value, limit = cells.compared(verdict.value, verdict.limit)
  local text = verdict.reason or table.concat({ value, verdict.operator, limit }, " ")
  if not verdict.reason then
    text = (verdict.passed and "" or "expected ") .. text
    text = text .. (verdict.values and (" (the median of %d)"):format(#verdict.values) or "")
  end
  return (verdict.passed and "pass  " or "FAIL  ") .. verdict.name .. ": " .. text
end

---@param name string
---@param value any
---@param operator string
---@param limit any
---@return tectum.Expectation
local function judge(name, value, operator, limit)
  local verdict = { name = name, value = value, operator = operator, limit = limit }
  if type(value) == "table" then
    verdict.values, verdict.value, verdict.reason = value, median_of(name, value)
  elseif value ~= nil and type(value) ~= "number" then
    errors.usage("expect: '%s' needs a number or a list of numbers, not %s", name, errors.describe(value))
  end
  if verdict.value == nil or verdict.value ~= verdict.value then
    verdict.reason = verdict.reason or ("the value is " .. errors.describe(verdict.value))
  elseif limit == nil or limit ~= limit then
    verdict.reason = "the limit is " .. errors.describe(limit)
  end
  verdict.passed = not verdict.reason and OPERATORS[operator](verdict.value, limit)
  return verdict
end

--- In a run, a failure is recorded and the script goes on. Elsewhere nothing would record it, so it raises.
--- Checks a number, or the median of a list, against a limit.
---@param name string
---@param value number|number[]|nil A list is judged by its median.
---@param operator "<"|"<="|">"|">="|"=="|"~="
---@param limit number?
---@return boolean passed
function expect.check(name, value, operator, limit)
  if type(name) ~= "string" then
    errors.usage("expect: the first argument must be a name, not %s", errors.describe(name))
  elseif not OPERATORS[operator] then
    local valid = table.concat(tables.keys(OPERATORS), " ")
    errors.usage("expect: the comparison must be one of %s, not %s", valid, errors.describe(operator))
  elseif limit ~= nil and type(limit) ~= "number" then
    errors.usage("expect: the limit of '%s' must be a number, not %s", name, errors.describe(limit))
  end
  local verdict = judge(name, value, operator, limit)
  if current.notebook then
    current.notebook:note("expectation", verdict)
  elseif not verdict.passed and not current.replayed then
    error(expect.describe(verdict), 2)
  end
  io.stdout:flush()
  io.stderr:write(expect.describe(verdict) .. "\n")
  return verdict.passed
end

return expect
