--- One process's part in a run: it enters the folder, runs the script, and leaves the verdict and the report.
local base = require("tectum.core.base")
local cells = require("tectum.results.cells")
local current = require("tectum.runs.current")
local digest = require("tectum.core.digest")
local door = require("tectum.attach.door")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local lines = require("tectum.runs.lines")
local markup = require("tectum.markup")
local notebook = require("tectum.runs.notebook")
local overrides = require("tectum.overrides")
local paths = require("tectum.paths")
local script = require("tectum.runs.script")
local secrets = require("tectum.runs.secrets")
local statuses = require("tectum.statuses")
local summary = require("tectum.runs.summary")
local tables = require("tectum.tables")
local uv = require("luv")
local session = {}

local STATES = { ok = "passed", failed = "failed", usage = "failed", incomplete = "interrupted" }
local exit = os.exit

---@alias tectum.Shard { index: integer, count: integer }

---@class tectum.SessionOptions
---@field name string?
---@field out string?
---@field resume boolean? `out` holds the run already.
---@field shard tectum.Shard?
---@field jobs integer?
---@field view boolean? The live view is being served.
---@field quiet boolean? The script tells of its progress itself.

---@class tectum.Session
---@field script tectum.Script
---@field folder string Absolute.
---@field shown_folder string
---@field directory string Where the script started.
---@field jobs integer
---@field shard tectum.Shard?
---@field sweeps integer How many the script has reached.
---@field view "shown"|"unseen"|nil What becomes of trials under the live view, which sees only this process.
---@field has_hardware boolean?
---@field lock tectum.File
---@field close_door fun()
---@field attempt integer
---@field notebook tectum.Notebook
---@field started_s number
local Session = {}
Session.__index = Session

---@return table<string, string>
local function versions()
  local jit, system = rawget(_G, "jit"), uv.os_uname()
  return {
    tectum = base.version,
    lua = jit and jit.version or _VERSION,
    isa = base.isa,
    system = table.concat({ system.sysname, system.release, system.machine }, " "),
  }
end

--- The content of run.json.
---@param given tectum.Script
---@param name string
---@param options tectum.SessionOptions
---@return table
local function describe(given, name, options)
  local modules = {}
  for file, text in pairs(given.modules) do
    modules[file] = digest.of_text(text)
  end
  return {
    name = name,
    started = os.time(),
    directory = uv.cwd(),
    script = given.path,
    sha256 = digest.of_text(given.text),
    modules = modules,
    arguments = secrets.hide_words(given.arguments),
    set = secrets.hide_words(given.set),
    rig = given.rig,
    rig_sha256 = given.rig and digest.of_text(cells.text(secrets.hide(require("tectum.rig").current))),
    sharded = options.shard ~= nil,
    versions = versions(),
  }
end

--- Raises unless the trials of `old` and `new` belong together.
---@param path string
---@param old table
---@param new table
local function check_same(path, old, new)
  local edited = old.sha256 ~= new.sha256 and new.script
  for _, file in ipairs(tables.keys(old.modules)) do
    edited = edited or old.modules[file] ~= new.modules[file] and file
  end
  if edited then
    local template = "%s has been edited since the run in '%s' began; undo the change, or start a new run"
    errors.usage(template, edited, path)
  end
  for _, key in ipairs({ "arguments", "set", "rig" }) do
    if lines.encode({ old[key] }) ~= lines.encode({ new[key] }) then
      local template = "the run in '%s' began as `%s`; give it the same arguments, --set and --rig"
      errors.usage(template, path, markup.command_line(summary.command(old)))
    end
  end
end

--- What a worker needs to reach the latest sweep. It goes down a pipe, so its secrets are intact.
---@return table
function Session:job()
  return { script = self.script, folder = self.folder, directory = self.directory, sweep = self.sweeps }
end

--- The script itself may write an input, and a device may come back under another name, so a change of either is
--- pointed out rather than refused.
---@param about table
function Session:note_changes(about)
  local changed = " has changed since the run began; the trials finished before used the old one."
  if folder.about(self.folder).rig_sha256 ~= about.rig_sha256 then
    self.notebook:remark("The rig '" .. about.rig .. "'" .. changed)
  end
  for _, input in ipairs(summary.read(self.folder, { attempt = 1 }).inputs) do
    local is_there, sha256 = pcall(digest.of_file, input.path)
    if is_there and sha256 ~= input.sha256 then
      self.notebook:remark(input.path .. changed)
    end
  end
end

--- Records how the run ended, and writes its report.
---@param status tectum.Status
---@param problem string?
---@return tectum.Status
function Session:conclude(status, problem)
  current.notebook, current.run_trials = nil, nil
  self.notebook:close()
  io.stdout:flush()
  local state = { state = STATES[status], attempt = self.attempt, error = secrets.hide(problem) }
  state.seconds = base.clock() - self.started_s
  local run = summary.read(self.folder, state)
  local failed = summary.failed_expectations(run)
  if status == "ok" and failed > 0 then
    io.stderr:write(("tectum: %d of %d expectations failed\n"):format(failed, #run.expectations))
    status, state.state, run.state = "failed", "failed", "failed"
  end
  folder.set_state(self.folder, state)
  summary.write_report(self.folder, run)
  if #run.sweeps + #run.expectations + #run.files > 0 and not self.shard then
    io.stderr:write(("Report: %s/report.html\n"):format(self.shown_folder))
  end
  if run.resume and status ~= "usage" then
    io.stderr:write("To finish it: ", markup.command_line(run.resume), "\n")
  end
  return status
end

--- The same, but a folder that cannot be written does not hide what went wrong before.
---@param status tectum.Status
---@param problem string?
---@return tectum.Status
function Session:finish(status, problem)
  if current.stop_heads then
    current.stop_heads()
  end
  local ok, outcome = pcall(self.conclude, self, status, problem)
  self.close_door()
  self.lock:close()
  if not ok then
    io.stderr:write("tectum: ", tostring(outcome), "\n")
    return status == "ok" and statuses.of(outcome) or status
  end
  return outcome
end

--- Ends the program, since what follows a sweep needs the other shards' trials.
function Session:end_shard()
  local shard = assert(self.shard)
  local status = self:finish("incomplete", ("shard %d/%d has done its part"):format(shard.index, shard.count))
  if status == "incomplete" then
    status = summary.failed_expectations(summary.read(self.folder)) > 0 and "failed" or "ok"
  end
  exit(statuses.EXIT[status], true)
end

--- Lets the library, and a script that calls os.exit, reach this session.
function Session:install()
  current.notebook = self.notebook
  current.run_trials = function(sweep)
    self.sweeps = self.sweeps + 1
    return require("tectum.runs.sweeps").complete(self, sweep)
  end
  current.before_hardware = function()
    self.has_hardware = true
  end
  rawset(os, "exit", function(code, close)
    if code == nil or code == true or code == 0 then
      code = statuses.EXIT[self:finish("ok")]
    else
      self:finish(code == statuses.EXIT.incomplete and "incomplete" or "failed", "os.exit(" .. tostring(code) .. ")")
    end
    exit(code, close)
  end)
end

--- Runs a script with a run folder.
---@param given tectum.Script
---@param options tectum.SessionOptions
---@return tectum.Status
function session.run(given, options)
  local main, name = script.prepare(given), options.name or paths.split(paths.name(given.path))
  script.check_overrides(given)
  secrets.learn(given)
  local about, path = describe(given, name, options), options.out or folder.make_new(name)
  local lock, attempt = folder.enter(path, about, given.text, options.shard, function(old)
    if not (options.resume or options.shard and old.sharded) then
      errors.usage("the folder '%s' is not empty: it holds a run; name a new one, or go on with --resume", path)
    end
    check_same(path, old, about)
  end)
  local root = assert(uv.fs_realpath(path))
  local self = setmetatable({
    script = given,
    folder = root,
    shown_folder = path,
    directory = about.directory,
    jobs = options.jobs or uv.available_parallelism(),
    shard = options.shard,
    view = options.view and (options.jobs and "unseen" or "shown") or nil,
    sweeps = 0,
    lock = lock,
    close_door = door.open({ folder = root }),
    attempt = attempt,
    notebook = notebook.new(root, nil, attempt),
    started_s = base.clock(),
  }, Session)
  self:install()
  current.shows_progress = not options.quiet
  local ok, problem = xpcall(function()
    if options.resume then
      self:note_changes(about)
    end
    main()
    overrides.check_used()
  end, statuses.with_traceback)
  if ok then
    return self:finish("ok")
  end
  statuses.print(problem)
  return self:finish(statuses.of(problem), tostring(problem))
end

return session
