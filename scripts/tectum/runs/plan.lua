--- The trials of a sweep: every combination of its axes' values, in the order of the axes' names.
local base = require("tectum.core.base")
local columns = require("tectum.gaze.columns")
local digest = require("tectum.core.digest")
local errors = require("tectum.errors")
local lines = require("tectum.runs.lines")
local overrides = require("tectum.overrides")
local tables = require("tectum.tables")
local plan = {}

local MAX_TRIALS = 1e6

---@class tectum.Plan
---@field names string[] Sorted; the last changes fastest.
---@field axes table<string, any[]>
---@field total integer
local Plan = {}
Plan.__index = Plan

--- A value as it is typed after --set, the same on both Luas.
---@param value any
---@return string
function plan.text_of(value)
  if type(value) ~= "table" then
    return type(value) == "number" and base.format(value) or tostring(value)
  end
  local parts = {}
  value = lines.plain(value)
  for position, item in ipairs(type(value) == "table" and value or {}) do
    parts[position] = plan.text_of(item)
  end
  for _, key in ipairs(type(value) == "table" and tables.keys(value) or {}) do
    parts[#parts + 1] = key .. "=" .. plan.text_of(value[key])
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

--- Such as "learner=rodemann seed=3".
---@param point table<string, any>
---@return string
function plan.label(point)
  local words = {}
  for position, name in ipairs(tables.keys(point)) do
    words[position] = name .. "=" .. plan.text_of(point[name])
  end
  return table.concat(words, " ")
end

--- It depends on the values alone, so a trial draws the same numbers when `--set` picks it out.
---@param point table<string, any>
---@return integer
function plan.seed(point)
  local hash = digest.of_text(plan.label(point))
  return tonumber(hash:sub(1, 6), 16) * 0x1000000 + tonumber(hash:sub(7, 12), 16)
end

---@param name any
---@param values any
local function check_axis(name, values)
  if type(name) ~= "string" then
    errors.usage("sweep: an axis has no name; write { seed = T.range(20) }")
  elseif tables.find(columns, name) then
    errors.usage("sweep: an axis cannot be called '%s', which is a column of the results; rename it", name)
  elseif type(values) ~= "table" or #tables.keys(values) > 0 then
    errors.usage("sweep: the axis %s must be a list of values, not %s; put it in { }", name, errors.describe(values))
  end
  local seen, count = {}, 0
  for _ in pairs(values) do
    count = count + 1
    local value, kind = values[count], type(values[count])
    if value ~= value or not (kind == "number" or kind == "string" or kind == "boolean" or kind == "table") then
      local template = "sweep: value %s of the axis %s is %s; use numbers, text, booleans or tables"
      errors.usage(template, count, name, errors.describe(value))
    end
    local text = kind .. plan.text_of(value)
    if seen[text] then
      errors.usage("sweep: the axis %s has %s twice; each trial needs its own values", name, plan.text_of(value))
    end
    seen[text] = true
  end
end

--- The values that are `wanted`, or variants of that name.
---@param values any[]
---@param wanted any
---@return any[]
local function matching(values, wanted)
  local found, text = {}, plan.text_of(wanted)
  for _, value in ipairs(values) do
    if plan.text_of(value) == text or type(value) == "table" and value[1] == wanted and type(wanted) == "string" then
      found[#found + 1] = value
    end
  end
  return found
end

--- What `--set` leaves of an axis. A value that the axis lacks is taken as it is, unless it looks like a slip.
---@param name string
---@param values any[]
---@return any[]
local function narrowed(name, values)
  local wanted = overrides.peek(name)
  if wanted == nil then
    return values
  end
  local is_list = type(wanted) == "table" and #tables.keys(wanted) == 0 and #matching(values, wanted) == 0
  overrides.take(name, is_list)
  local kept = {}
  for _, item in ipairs(is_list and wanted or { wanted }) do
    local found = matching(values, item)
    if #found == 0 and type(item) == "string" and not require("tectum.gaze.setup").schema.fields[name] then
      local texts = {}
      for position, value in ipairs(values) do
        texts[position] = plan.text_of(value)
      end
      errors.unknown("--set " .. name, "value", item, texts)
    end
    for _, value in ipairs(#found > 0 and found or { item }) do
      kept[#kept + 1] = value
    end
  end
  check_axis(name, kept)
  return kept
end

--- The plan of axes that are known to be good.
---@param axes table<string, any[]>
---@return tectum.Plan
function plan.of(axes)
  local total = 1.0
  for _, values in pairs(axes) do
    total = total * #values
  end
  return setmetatable({ names = tables.keys(axes), axes = axes, total = math.floor(total) }, Plan)
end

--- The plan of a script's axes, checked and narrowed.
---@param given any
---@return tectum.Plan
function plan.new(given)
  if type(given) ~= "table" then
    errors.usage("sweep: the axes must be a table such as { seed = T.range(20) }, not %s", errors.describe(given))
  elseif next(given) == nil then
    errors.incomplete("the sweep has no axes, so there is nothing to run")
  end
  local axes = {}
  for name, values in pairs(given) do
    check_axis(name, values)
  end
  for _, name in ipairs(tables.keys(given)) do
    axes[name] = narrowed(name, given[name])
    if #axes[name] == 0 then
      errors.incomplete("the sweep's axis %s is empty, so there is nothing to run", name)
    end
  end
  local made = plan.of(axes)
  if made.total > MAX_TRIALS then
    errors.usage("sweep: %s trials are past the limit of a million; do more in each trial", made.total)
  end
  return made
end

--- A new table with the values of one trial.
---@param trial integer From 1.
---@return table<string, any>
function Plan:point(trial)
  local point, rest = {}, trial - 1
  for position = #self.names, 1, -1 do
    local values = self.axes[self.names[position]]
    point[self.names[position]], rest = values[rest % #values + 1], math.floor(rest / #values)
  end
  return point
end

return plan
