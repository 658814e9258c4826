--- What a gaze tells the run that it is part of: its settings, each change of them, its rows and its recordings.
local current = require("tectum.runs.current")
local progress = require("tectum.runs.progress")
local tables = require("tectum.tables")
local history = {}

local PATIENCE_S = 2
local PARTS = { "camera", "head", "learner", "policy", "right_head", "right_learner" }

---@class tectum.History
---@field changes table[]
---@field is_touched true?
---@field private notebook tectum.Notebook?
---@field private write_row fun(row: table)?
---@field private written integer
local History = {}
History.__index = History

--- The setting `record`, as the run wants it: a trial's relative paths lead to its own folder, and a worker does
--- not record again what came before its sweep.
---@param record table|false|nil
---@return table|false|nil
function history.place_recordings(record)
  if not record or current.replayed then
    return record and false
  end
  local placed, in_trial = {}, current.notebook and current.notebook.is_trial
  for kind, path in pairs(record) do
    local is_moved = in_trial and path and path:sub(1, 1) ~= "/"
    placed[kind] = is_moved and current.output(path) or path
  end
  return placed
end

--- The gaze's settings, with the defaults that its parts have filled in.
---@param g tectum.Gaze
---@return table
local function resolved(g)
  local values = tables.merge(g.settings)
  for _, name in ipairs(PARTS) do
    local part, described = g[name], values[name]
    if part and type(part.settings) == "table" then
      local kind = part.name or type(described) == "table" and described[1] or described
      values[name] = tables.merge(part.settings, { kind })
    end
  end
  return values
end

---@param g tectum.Gaze
---@return tectum.History
function history.new(g)
  local notebook = current.notebook
  if notebook then
    notebook:settings(resolved(g))
  end
  local write_row = notebook and notebook:row_writer()
  return setmetatable({ changes = {}, notebook = notebook, write_row = write_row, written = 0 }, History)
end

--- Shows how far a long `run` has come, by the first of its limits. A trial leaves that to its sweep.
---@param limits table<string, number> By unit.
---@return tectum.Progress?
---@return string unit
function history.progress(limits)
  local unit = tables.keys(limits)[1]
  local is_shown = unit and current.shows_progress and current.run_trials
  return is_shown and progress.new("gaze", unit, 0, limits[unit], PATIENCE_S) or nil, unit
end

--- Call at the end of a tick, when handlers and the policy have added their columns.
---@param rows table[]
function History:add_rows(rows)
  while self.write_row and rows[self.written + 1] and self.notebook == current.notebook do
    self.written = self.written + 1
    self.write_row(rows[self.written])
  end
end

---@param g tectum.Gaze
---@param key string
---@param value any
---@param is_ramp boolean?
function History:add_change(g, key, value, is_ramp)
  local done = g.done
  local change =
    { n = done.saccades, time = done.seconds + (not g.camera.live and g.start_s or 0), frame = done.frames, key = key }
  change.value, change.ramp = value, is_ramp or nil
  table.insert(self.changes, change)
  if current.notebook then
    current.notebook:note("change", change)
  end
end

--- Someone has had a hand in the run from outside the script. Later rows say so, as do all of the trial under way.
function History:touch()
  self.is_touched = true
  if current.notebook then
    current.notebook.is_touched = true
  end
end

--- The changes since so many saccades were done.
---@param saccades integer
---@return table[]
function History:changes_since(saccades)
  local changes = {}
  for _, change in ipairs(self.changes) do
    changes[#changes + 1] = change.n >= saccades and change or nil
  end
  return changes
end

return history
