--- tectum run SCRIPT [-- ARG...]
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local overrides = require("tectum.overrides")
local paths = require("tectum.paths")
local script = require("tectum.runs.script")
local secrets = require("tectum.runs.secrets")
local session = require("tectum.runs.session")
local uv = require("luv")

local MAX_JOBS, MAX_SHARDS = 1024, 1e6

---@param text string?
---@return integer?
local function parse_jobs(text)
  local jobs = text and tonumber(text:match("^%d+$") or "")
  if text and not (jobs and jobs >= 1 and jobs <= MAX_JOBS) then
    errors.usage("-j takes a whole number from 1 to %s, not %s", MAX_JOBS, errors.describe(text))
  end
  return jobs
end

---@param text string?
---@return tectum.Shard?
local function parse_shard(text)
  if not text then
    return nil
  end
  local index, count = text:match("^(%d+)/(%d+)$")
  local shard = { index = tonumber(index or 0), count = tonumber(count or 0) }
  if shard.index < 1 or shard.index > shard.count or shard.count > MAX_SHARDS then
    errors.usage("--shard takes I/N with I from 1 to N, such as 2/8, not %s", errors.describe(text))
  end
  return shard
end

--- The words that the run began with, unless they are given again.
---@param given string[]
---@param stored string[]
---@return string[]
local function as_before(given, stored)
  if #given == 0 and table.concat(stored):find(secrets.MASK, 1, true) then
    errors.usage("the run folder keeps no secrets, so give these again in full: %s", table.concat(stored, " "))
  end
  return #given > 0 and given or stored
end

--- Completes the options from the run's folder, and returns to the directory where it began, so that its relative
--- paths mean what they did.
---@param options table
local function recall(options)
  local about = folder.about(options.resume)
  if options.out and paths.identity(options.out) ~= paths.identity(options.resume) then
    errors.usage("--resume goes on in the run's own folder; leave out --out")
  end
  if paths.is_folder(about.directory) and paths.identity(about.directory) ~= paths.identity(".") then
    options.resume, options.script = paths.resolve(options.resume), options.script and paths.resolve(options.script)
    io.stderr:write("Resuming in ", about.directory, ", where the run began.\n")
    uv.chdir(about.directory)
  end
  if not options.script or paths.identity(options.script) == paths.identity(about.script) then
    options.script = about.script
  end
  options.out, options.rig = options.resume, options.rig or about.rig
  options.arguments, options.set = as_before(options.arguments, about.arguments), as_before(options.set, about.set)
  overrides.add(options.set)
end

---@param options table
---@return tectum.Status
return function(options)
  local jobs, shard = parse_jobs(options.jobs), parse_shard(options.shard)
  if options.resume then
    recall(options)
  elseif not options.script then
    errors.usage("run: name a script, or a run to finish with --resume DIR")
  elseif shard and not options.out then
    errors.usage("--shard needs --out DIR, the folder that all shards share")
  end
  local given = {
    path = options.script,
    text = script.read(options.script),
    arguments = options.arguments,
    set = options.set,
    rig = options.rig,
  }
  if options.detach then
    return require("tectum.runs.detach")(given, options)
  end
  local resume = options.resume ~= nil
  return session.run(given, { out = options.out, resume = resume, shard = shard, jobs = jobs, view = options.view })
end
