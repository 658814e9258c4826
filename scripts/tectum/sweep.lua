--- T.sweep: a function's rows for every combination of some values.
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local lines = require("tectum.runs.lines")
local plan = require("tectum.runs.plan")
local results = require("tectum.results")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local trial = require("tectum.runs.trial")
local sweep = {}

sweep.schema = settings.declare("sweep", {
  timeout = {
    type = "number",
    min = 1e-3,
    off = true,
    help = "Under `tectum run`, a trial fails after this many seconds.",
  },
})

--- With no run folder to keep finished trials in, the first error ends the sweep.
---@type tectum.TrialRunner
local function in_turn(task)
  local finished = {}
  for index = 1, task.plan.total do
    local problem
    finished[index], problem = trial.run(task, index, current.notebook)
    if problem then
      error(problem, 0)
    end
  end
  return finished
end

--- A trial with no rows is in no mean, plot or expectation, which must not go unnoticed.
---@param trials tectum.Plan
---@param finished tectum.Trial[]
local function note_empty(trials, finished)
  local empty = {}
  for index = 1, trials.total do
    empty[#empty + 1] = finished[index].rows == 0 and index or nil
  end
  if current.notebook and #empty > 0 and #empty < trials.total then
    local template = "%d of %d trials gave no rows, so the results leave them out; the first is %s."
    current.notebook:remark(template:format(#empty, trials.total, plan.label(trials:point(empty[1]))))
  end
end

--- Every trial is read from its stored form, so it makes no difference where or when it ran.
---@param trials tectum.Plan
---@param finished tectum.Trial[]
---@return tectum.Results
local function gather(trials, finished)
  local rows, changes, columns = {}, {}, {}
  local function add_columns(names)
    for _, name in ipairs(names) do
      columns[#columns + 1] = not tables.find(columns, name) and name or nil
    end
  end
  for index = 1, trials.total do
    local point, stored = trials:point(index), finished[index]
    for _, row in ipairs((lines.decode_all(stored.body))) do
      for name, value in pairs(point) do
        row[name] = value
      end
      rows[#rows + 1] = row
    end
    for _, change in ipairs(stored.changes or {}) do
      changes[#changes + 1] = tables.merge(point, change)
    end
    add_columns(stored.columns or {})
    stored.body = nil
  end
  add_columns(trials.names)
  return results.new(rows, columns, { axes = trials.names, changes = changes })
end

--- Calls a function with every combination of the axes, and joins the rows that it returns.
---@param axes table<string, any[]> Such as { learner = { "rodemann", "geometric" }, seed = T.range(20) }.
---@param run fun(p: table<string, any>): tectum.Results|table Returns results, a list of rows, or one row.
---@param options { timeout: number|false? }?
---@return tectum.Results
function sweep.run(axes, run, options)
  if type(run) ~= "function" then
    errors.usage("sweep: the second argument must be a function of one trial's values, not %s", errors.describe(run))
  end
  local task = { run = run, timeout = sweep.schema:resolve(options).timeout or nil, plan = plan.new(axes) }
  local finished = (current.run_trials or in_turn)(task)
  note_empty(task.plan, finished)
  return gather(task.plan, finished)
end

return sweep
