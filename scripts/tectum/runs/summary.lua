--- Everything that a run folder says, as the plain data that `show` and the report are made from.
local disk = require("tectum.runs.disk")
local folder = require("tectum.runs.folder")
local lines = require("tectum.runs.lines")
local paths = require("tectum.paths")
local tables = require("tectum.tables")
local summary = {}

local MAX_VALUES = 8 -- Of one setting that differs between gazes.

--- The words that start the run anew, or with `resume`, that finish it.
---@param about table
---@param resume string?
---@return string[]
function summary.command(about, resume)
  local words = { "tectum", "run", about.script }
  local function add(...)
    for _, word in ipairs({ ... }) do
      words[#words + 1] = word
    end
  end
  if resume then
    words[3] = about.script:sub(1, 1) == "/" and about.script or about.directory .. "/" .. about.script
    add("--resume", resume)
  end
  if about.rig then
    add("--rig", about.rig)
  end
  for _, assignment in ipairs(about.set) do
    add("--set", assignment)
  end
  if #about.arguments > 0 then
    add("--", tables.unpack(about.arguments))
  end
  return words
end

---@class tectum.Collector
---@field root string
---@field run table
---@field values table<string, any[]> The different values of each setting.
---@field seen table<string, boolean>
local Collector = {}
Collector.__index = Collector

---@param ... any
---@return boolean
function Collector:is_new(...)
  local key = lines.encode({ ... })
  local was_seen = self.seen[key]
  self.seen[key] = true
  return not was_seen
end

--- Takes in what a script or a trial wrote down.
---@param home string Within the folder: empty, or ending in a slash.
---@param attempt integer?
---@param label string? The trial's values.
function Collector:add_notebook(home, attempt, label)
  local run = self.run
  local log = disk.read(self.root .. "/" .. home .. folder.file_of("log", attempt)) or ""
  for _, entry in ipairs((lines.decode_all(log))) do
    for name, value in pairs(entry.settings or {}) do
      self.values[name] = self.values[name] or {}
      if #self.values[name] <= MAX_VALUES and self:is_new(name, value) then
        table.insert(self.values[name], value)
      end
    end
    if entry.expectation and label then
      entry.expectation.name = entry.expectation.name .. " (" .. label .. ")"
    end
    run.inputs[#run.inputs + 1] = entry.input and self:is_new(entry.input) and entry.input or nil
    run.expectations[#run.expectations + 1] = entry.expectation
    run.files[#run.files + 1] = entry.file
    run.notes[#run.notes + 1] = entry.note
  end
end

---@param path string
---@return integer count
function Collector:count_rows(path)
  local file, count = io.open(self.root .. "/" .. path, "rb"), 0
  if file then
    for block in file:lines(65536) do
      count = count + select(2, block:gsub("\n", "\n"))
    end
    file:close()
  end
  return count
end

---@param number integer
---@param stored { axes: table }
function Collector:add_sweep(number, stored)
  local plan = require("tectum.runs.plan")
  for _, values in pairs(stored.axes) do
    for position, value in ipairs(values) do
      values[position] = type(value) == "table" and plan.text_of(value) or value -- JSON has no form for a variant.
    end
  end
  local trials = plan.of(stored.axes)
  local finished, failed = require("tectum.runs.journal").new(self.root, number):read()
  local sweep = { axes = stored.axes, total = trials.total, finished = 0, rows = 0, failed = {} }
  local has_folder = {}
  for _, name in ipairs(paths.list(self.root .. "/" .. folder.place_of(number))) do
    has_folder[folder.place_of(number) .. "/" .. name] = true
  end
  for index = 1, trials.total do
    if finished[index] then
      sweep.finished, sweep.rows = sweep.finished + 1, sweep.rows + finished[index].rows
    elseif failed[index] then
      table.insert(sweep.failed, { trial = index, axes = trials:point(index), error = failed[index].error })
    end
    if has_folder[folder.place_of(number, index)] then
      self:add_notebook(folder.place_of(number, index) .. "/", nil, plan.label(trials:point(index)))
    end
  end
  self.run.sweeps[number] = sweep
end

--- One value as it is; several as "1 | 2 | 3".
---@param values any[]
---@return any
local function merged(values)
  if #values == 1 then
    return values[1]
  end
  local texts = {}
  for position, value in ipairs(values) do
    texts[position] = position > MAX_VALUES and "..." or require("tectum.runs.plan").text_of(value)
  end
  return table.concat(texts, " | ")
end

--- The little that a list of runs shows.
---@param root string
---@param state table? By default the folder's.
---@return table
---@return table about
function summary.brief(root, state)
  local about = folder.about(root)
  local brief = { folder = root, name = about.name, started = about.started }
  return tables.merge(state or folder.state(root), brief), about
end

---@param root string
---@param state table? By default the folder's.
---@return table
function summary.read(root, state)
  local brief, about = summary.brief(root, state)
  local run = tables.merge(brief, {
    version = about.version,
    directory = about.directory,
    script = { path = about.script, sha256 = about.sha256, text = disk.read(root .. "/script.lua") },
    rerun = summary.command(about),
    versions = about.versions,
  }, { settings = {}, inputs = {}, notes = {}, expectations = {}, sweeps = {}, files = {} })
  local collector = setmetatable({ root = root, run = run, values = {}, seen = {} }, Collector)
  collector:add_notebook("", run.attempt)
  local rows_file = folder.file_of("rows", run.attempt)
  run.rows = collector:count_rows(rows_file)
  run.files[#run.files + 1] = run.rows > 0 and { path = rows_file, kind = "table", rows = run.rows } or nil
  for number = 1, math.huge do
    local stored = folder.load(root .. "/" .. folder.place_of(number) .. "/sweep.json")
    if not stored then
      break
    end
    collector:add_sweep(number, stored)
  end
  for name, values in pairs(collector.values) do
    run.settings[name] = merged(values)
  end
  if run.sweeps[1] and (run.state == "interrupted" or run.error) then -- Only trials can be taken up again.
    run.resume = summary.command(about, paths.resolve(root))
  end
  return run
end

---@param run table
---@return integer
function summary.failed_expectations(run)
  local count = 0
  for _, expectation in ipairs(run.expectations) do
    count = count + (expectation.passed and 0 or 1)
  end
  return count
end

---@param root string
---@param run table
function summary.write_report(root, run)
  require("tectum.report").write(root, run)
end

return summary
