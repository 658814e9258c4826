--- tectum worker: what `tectum run` starts for a sweep. It reruns the script in silence up to that sweep, with the
--- earlier ones read from the run folder, and then runs the trials that it is handed.
local current = require("tectum.runs.current")
local door = require("tectum.attach.door")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local lines = require("tectum.runs.lines")
local overrides = require("tectum.overrides")
local process = require("tectum.core.process")
local script = require("tectum.runs.script")
local secrets = require("tectum.runs.secrets")
local statuses = require("tectum.statuses")
local sweeps = require("tectum.runs.sweeps")
local uv = require("luv")

local LINE, OUTPUT, DIAGNOSTICS = 3, 4, 5 -- Descriptors, as the pool passes them.

---@param message table
local function send(message)
  uv.fs_write(LINE, lines.encode(message), -1)
end

--- The parent sends one line and then waits for an answer. Empty if it has gone.
---@return table
local function receive()
  local text = ""
  repeat
    local more = uv.fs_read(LINE, 65536, -1) or ""
    text = text .. more
  until more == "" or more:sub(-1) == "\n"
  return lines.decode(text) or {}
end

---@param root string
---@param sweep tectum.Sweep
---@param book tectum.Journal
local function serve(root, sweep, book)
  local hardware ---@type tectum.File?
  current.replayed = nil
  current.before_hardware = function()
    if not hardware then
      send({ waiting = true })
      hardware = folder.lock_hardware(root)
      send({ waiting = false })
    end
  end
  process.move_descriptor(OUTPUT, 1)
  process.move_descriptor(DIAGNOSTICS, 2)
  local close_door = door.open({ folder = root, is_worker = true })
  send({})
  local index = receive().trial
  while index do
    local failure = book:run(sweep, index)
    io.stdout:flush()
    if hardware then
      collectgarbage() -- Closes what the trial left open.
      hardware:close()
      hardware = nil
    end
    send({ failure = failure })
    index = receive().trial
  end
  close_door()
  book:close()
end

--- Ends the process from inside the script, which must not go on past its sweep even if it catches errors.
---@param ok boolean
---@param problem any
local function leave(ok, problem)
  if not ok and not statuses.is_interruption(problem) then
    local where = current.replayed and "a worker failed on its way to the sweep: " or ""
    send({ fatal = where .. tostring(problem), status = statuses.of(problem) })
    receive()
  end
  os.exit(ok and 0 or statuses.EXIT[statuses.of(problem)], true)
end

return function()
  if uv.guess_handle(LINE) ~= "pipe" then
    errors.usage("workers are started by `tectum run`; give it -j N")
  end
  process.serve_parent(LINE)
  local job, reached = receive(), 0
  current.replayed = job.folder
  current.run_trials = function(sweep)
    reached = reached + 1
    if reached == job.sweep then
      leave(pcall(function()
        serve(job.folder, sweep, sweeps.open(job.folder, reached, sweep))
      end))
    end
    return (sweeps.open(job.folder, reached, sweep):read())
  end
  leave(pcall(function()
    secrets.learn(job.script)
    overrides.add(job.script.set)
    script.prepare(job.script)()
    errors.usage("the script ended before sweep %s; it must take the same path each time it runs", job.sweep)
  end))
end
