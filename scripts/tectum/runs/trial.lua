--- One trial: calls the sweep's function, and turns what it returns into the form that is stored.
local base = require("tectum.core.base")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local lines = require("tectum.runs.lines")
local overrides = require("tectum.overrides")
local plan = require("tectum.runs.plan")
local secrets = require("tectum.runs.secrets")
local statuses = require("tectum.statuses")
local tables = require("tectum.tables")
local trial = {}

---@class tectum.Trial
---@field trial integer
---@field seed integer Of T.random.
---@field rows integer
---@field body string The rows, a line each, without the axes.
---@field columns string[]? Those that come first.
---@field changes table[]?
---@field used string[]? The keys of --set that have had an effect.

---@class tectum.Failure
---@field trial integer
---@field error string
---@field status "failed"|"usage"|"incomplete"

---@class tectum.Sweep
---@field plan tectum.Plan
---@field run fun(point: table): any
---@field timeout number?

---@alias tectum.TrialRunner fun(sweep: tectum.Sweep): tectum.Trial[]

---@param returned any
---@return table[]
local function rows_of(returned)
  if type(returned) ~= "table" then
    errors.usage("sweep: the function must return results, rows or one row, not %s", errors.describe(returned))
  elseif getmetatable(returned) and returned.rows then
    return returned.rows
  end
  return #returned == 0 and next(returned) ~= nil and { returned } or returned
end

---@param row any
---@param point table<string, any>
---@return string
local function encode_row(row, point)
  if type(row) ~= "table" then
    errors.usage("sweep: each row must be a table such as { error = 1.5 }, not %s", errors.describe(row))
  end
  for name, value in pairs(point) do
    if row[name] ~= nil then
      if plan.text_of(row[name]) ~= plan.text_of(value) then
        errors.usage("sweep: a row's %s differs from the axis of that name; rename one of them", name)
      end
      row = tables.merge(row)
      row[name] = nil
    end
  end
  return secrets.hide_in_urls(lines.encode(row))
end

---@param sweep tectum.Sweep
---@param index integer
---@param seed integer
---@return tectum.Trial
local function compute(sweep, index, seed)
  local returned = sweep.run(sweep.plan:point(index))
  local point, encoded = sweep.plan:point(index), {}
  for position, row in ipairs(rows_of(returned)) do
    local is_touched = current.notebook and current.notebook.is_touched and type(row) == "table"
    encoded[position] = encode_row(is_touched and tables.merge(row, { touched = true }) or row, point)
  end
  local about = getmetatable(returned) and returned or {}
  return {
    trial = index,
    seed = seed,
    rows = #encoded,
    body = table.concat(encoded),
    columns = about.leading,
    changes = lines.plain(about.changes),
    used = overrides.used(),
  }
end

--- Runs a trial, which sees its own T.random and notebook. A sweep inside it runs in turn.
---@param sweep tectum.Sweep
---@param index integer
---@param notebook tectum.Notebook?
---@return tectum.Trial? finished
---@return any problem
function trial.run(sweep, index, notebook)
  local outer, seed = tables.merge(current), plan.seed(sweep.plan:point(index))
  current.generator, current.notebook, current.run_trials, current.devices = base.generator(seed), notebook, nil, {}
  math.randomseed(seed)
  local hidden = overrides.hide(sweep.plan.axes)
  local ok, outcome = xpcall(compute, statuses.with_traceback, sweep, index, seed)
  overrides.restore(hidden)
  for _, device in ipairs(current.devices) do
    pcall(device.close, device)
  end
  current.generator, current.notebook = outer.generator, outer.notebook
  current.run_trials, current.devices = outer.run_trials, outer.devices
  if not ok and statuses.is_interruption(outcome) then
    error(outcome, 0)
  end
  return ok and outcome or nil, not ok and outcome or nil
end

---@param index integer
---@param problem any
---@return tectum.Failure
function trial.failure(index, problem)
  return { trial = index, error = tostring(problem), status = statuses.of(problem) }
end

return trial
