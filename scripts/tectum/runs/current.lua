--- The run that this process belongs to, as the rest of the library sees it. Outside a run, all of this does nothing.
local base = require("tectum.core.base")
local errors = require("tectum.errors")

---@class tectum.Current
---@field notebook tectum.Notebook? Of the script, or of the trial under way.
---@field run_trials tectum.TrialRunner? How a sweep gets its trials; without it they run in turn.
---@field before_hardware fun()? Returns once real devices may be opened.
---@field stop_heads fun()? Stops those that are on the move.
---@field devices table[]? The real ones that the trial under way has opened.
---@field shows_progress boolean? Of a gaze that runs for long.
---@field replayed string? The run folder, while a worker reruns the code that comes before its sweep.
---@field print fun(text: string)? Reaches an attached prompt, while a line from it runs.
---@field generator fun(low: number?, high: number?): number Behind T.random.
local current = { generator = base.generator(1) }

--- Seconds on a clock that never goes back: the one that stamps live frames.
---@return number
function current.clock()
  return base.clock()
end

--- A uniform number from `low` to `high`, by default from 0 to 1. Both Luas draw the same; each trial reseeds it.
---@param low number?
---@param high number?
---@return number
function current.random(low, high)
  return current.generator(low, high)
end

--- The path for a file that belongs in the run folder; within a trial, in the trial's own folder there.
--- Outside a run it is the name itself.
---@param name string
---@return string
function current.output(name)
  if type(name) ~= "string" or name == "" then
    errors.usage("output takes a file's name, not %s", errors.describe(name))
  elseif current.notebook then
    return current.notebook:path_for(name)
  end
  return current.replayed and current.replayed .. "/" .. name or name
end

--- Gives the run folder its copy of a file that was just saved.
---@param path string
---@param kind "table"|"figure"|"video"
---@param preview string? The bytes of a twin that a browser can show, for a figure that it cannot.
---@param preview_extension string? Such as ".svg".
function current.keep(path, kind, preview, preview_extension)
  if current.notebook then
    current.notebook:keep(path, kind, preview, preview_extension)
  end
end

--- Notes the hash of a file that is being read.
---@param path any
function current.input(path)
  if current.notebook and type(path) == "string" then
    current.notebook:input(path)
  end
end

--- Notes the resolved settings of a part, and returns them.
---@param values table
---@return table
function current.settings(values)
  if current.notebook then
    current.notebook:settings(values)
  end
  return values
end

--- Returns a camera or a head once it may be used. It counts as real unless it says that it is `simulated`.
---@param device table
---@return table
function current.use_device(device)
  if current.before_hardware and not device.simulated then
    current.before_hardware()
  end
  return device
end

--- Opens a camera or a head. A real one waits its turn among the trials, and is closed with its trial.
---@param driver { new: (fun(keys: table): table), schema: tectum.Schema }
---@param keys table
---@param simulated boolean
---@return any
function current.open_device(driver, keys, simulated)
  current.use_device({ simulated = simulated })
  local device = driver.new(keys)
  device.schema, device.simulated = driver.schema, simulated
  if current.devices and not simulated then
    table.insert(current.devices, device)
  end
  return device
end

return current
