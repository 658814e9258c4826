--- A run folder: making one, joining one, and telling its state. docs/experiments.md has the format.
local core = require("tectum.core.table")
local disk = require("tectum.runs.disk")
local errors = require("tectum.errors")
local lines = require("tectum.runs.lines")
local paths = require("tectum.paths")
local secrets = require("tectum.runs.secrets")
local tables = require("tectum.tables")
local uv = require("luv")
local folder = {}

local FORMAT, VERSION = "tectum run", 1
-- stylua: ignore
local OWN_FILES = {
  lock = true, ["run.json"] = true, ["state.json"] = true, ["report.html"] = true,
  ["log.jsonl"] = true, ["rows.jsonl"] = true,
}

--- The bytes of the file `lock`. A shard holds its own byte from `running` on, and a whole run holds them all.
local BYTES = { setup = 0, hardware = 1, running = 2 }

---@param path string
---@param value table
function folder.save(path, value)
  core.save(path, lines.encode(value))
end

--- Nil if the file is missing or damaged.
---@param path string
---@return table?
function folder.load(path)
  return (lines.decode(disk.read(path) or ""))
end

--- A new folder under runs/, named for the time and the script.
---@param name string
---@return string
function folder.make_new(name)
  local first, count = os.date("runs/%Y-%m-%d-%H%M%S-") .. name, 1
  local path = first
  if not pcall(paths.make_folder, "runs") then
    errors.raise("io", "cannot make the folder 'runs' in '%s'; name a place for the run with --out DIR", uv.cwd())
  end
  while not paths.make_folder(path) do
    count = count + 1
    path = first .. "-" .. count
  end
  return path
end

--- What was run: the content of run.json.
---@param path string
---@return table
function folder.about(path)
  local about = folder.load(path .. "/run.json") or {}
  if about.format ~= FORMAT then
    errors.usage("'%s' is not a run folder: it has no readable run.json; `tectum runs` lists the runs", path)
  elseif type(about.version) ~= "number" or about.version > VERSION then
    local template = "'%s' is a run of format version %s, and this program reads up to %s; use a newer tectum"
    errors.raise("io", template, path, errors.describe(about.version), VERSION)
  end
  return about
end

--- How it went. Only a lock shows that a run is alive: the system drops it with the process, whatever its pid.
---@param path string
---@return { state: string, attempt: integer?, seconds: number?, error: string? }
function folder.state(path)
  local is_alive = disk.is_locked(path .. "/lock", BYTES.running)
  local state = folder.load(path .. "/state.json") or {}
  state.state = is_alive and "running" or state.state ~= "running" and state.state or "interrupted"
  return state
end

---@param path string
---@param state table
function folder.set_state(path, state)
  folder.save(path .. "/state.json", state)
end

--- Waits until no other trial of the run has real devices. Close the file to let the next one go.
---@param path string
---@return tectum.File
function folder.lock_hardware(path)
  local lock = disk.open(path .. "/lock")
  lock:lock(BYTES.hardware)
  return lock
end

--- Makes the folder's description outlive a power cut. It is put off until there is something to lose.
---@param path string
function folder.sync(path)
  disk.sync(path .. "/run.json", path .. "/script.lua", path, path .. "/..")
end

--- Makes a folder a run's, unless it holds something else.
---@param path string
function folder.claim(path)
  local names = paths.make_folder(path) and {} or paths.list(path)
  if #names > 0 and not uv.fs_stat(path .. "/lock") and not tables.find(names, "run.json") then
    errors.usage("the folder '%s' is not empty; name a new one", path)
  end
  disk.open(path .. "/lock"):close()
end

--- Becomes a process of the run in `path`, which is described first if it is new.
---@param path string
---@param about table
---@param script_text string
---@param shard tectum.Shard?
---@param check_existing fun(about: table) Raises unless that run may be joined.
---@return tectum.File lock Open for as long as the run is alive.
---@return integer attempt Counts the processes that have run the script here.
function folder.enter(path, about, script_text, shard, check_existing)
  local lock_path = path .. "/lock"
  folder.claim(path)
  local setup, lock = disk.open(lock_path), disk.open(lock_path)
  setup:lock(BYTES.setup)
  if uv.fs_stat(path .. "/run.json") then
    check_existing(folder.about(path))
  else
    core.save(path .. "/script.lua", secrets.hide(script_text))
    folder.save(path .. "/run.json", tables.merge(about, { format = FORMAT, version = VERSION }))
  end
  if not lock:try_lock(BYTES.running + (shard and shard.index or 0), shard and 1 or 0) then
    errors.usage("the run in '%s' is still running; wait for it, or stop it first", path)
  end
  local attempt = 1
  while uv.fs_stat(path .. "/" .. folder.file_of("log", attempt)) do
    attempt = attempt + 1
  end
  disk.open(path .. "/" .. folder.file_of("log", attempt)):close()
  folder.set_state(path, { state = "running", attempt = attempt })
  setup:close()
  return lock, attempt
end

--- A resumed script starts from its top, so each attempt has its own log and rows.
---@param stem "log"|"rows"
---@param attempt integer?
---@return string
function folder.file_of(stem, attempt)
  return (attempt or 1) == 1 and stem .. ".jsonl" or ("%s-%d.jsonl"):format(stem, attempt)
end

--- Whether the run itself writes to this path within its folder.
---@param path string
---@return boolean
function folder.is_own_file(path)
  return OWN_FILES[path:gsub("^%./", ""):gsub("%-%d+%.jsonl$", ".jsonl")] or false
end

--- The place of a sweep, or of one of its trials, within the folder.
---@param sweep integer
---@param trial integer?
---@return string
function folder.place_of(sweep, trial)
  return trial and ("sweep-%d/trial-%d"):format(sweep, trial) or ("sweep-%d"):format(sweep)
end

return folder
