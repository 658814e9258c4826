--- A sweep in a run folder. The folder says which trials exist; this process runs the missing ones of its shard.
--- That one rule is all there is to -j, --resume and --shard.
local digest = require("tectum.core.digest")
local disk = require("tectum.runs.disk")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local journal = require("tectum.runs.journal")
local overrides = require("tectum.overrides")
local paths = require("tectum.paths")
local plan = require("tectum.runs.plan")
local process = require("tectum.core.process")
local progress = require("tectum.runs.progress")
local secrets = require("tectum.runs.secrets")
local statuses = require("tectum.statuses")
local sweeps = {}

local MAX_REPEATS = 10 -- Of one error on the screen; the folder has them all.

--- The sweep's journal. Raises if the folder has a sweep of that number with other axes.
---@param root string
---@param number integer
---@param sweep tectum.Sweep
---@return tectum.Journal
function sweeps.open(root, number, sweep)
  local home = root .. "/" .. folder.place_of(number)
  local sha256, stored = digest.of_text(plan.label(sweep.plan.axes)), folder.load(home .. "/sweep.json")
  if not stored then
    paths.make_folder(home)
    folder.save(home .. "/sweep.json", { axes = secrets.hide(sweep.plan.axes), sha256 = sha256 })
    disk.sync(home .. "/sweep.json")
    folder.sync(root)
  elseif stored.sha256 ~= sha256 then
    local template = "sweep %s has other axes than when it began in '%s'; they must not depend on time or chance"
    errors.usage(template, number, root)
  end
  return journal.new(root, number)
end

---@param finished table<integer, tectum.Trial>
---@param total integer
---@param shard tectum.Shard?
---@return integer[] missing
---@return integer share How many trials the shard has.
local function missing_of(finished, total, shard)
  local missing, share = {}, 0
  for index = shard and shard.index or 1, total, shard and shard.count or 1 do
    missing[#missing + 1], share = not finished[index] and index or nil, share + 1
  end
  return missing, share
end

--- Runs trials, and reports each failure as it happens.
---@param session tectum.Session
---@param sweep tectum.Sweep
---@param book tectum.Journal
---@param trials integer[]
---@param bar tectum.Progress
---@return tectum.Failure[]
local function run_trials(session, sweep, book, trials, bar)
  local failures, repeats = {}, {}
  local function on_end(failure)
    if failure then
      failures[#failures + 1], repeats[failure.error] = failure, (repeats[failure.error] or 0) + 1
      if repeats[failure.error] <= MAX_REPEATS then
        local label = plan.label(sweep.plan:point(failure.trial))
        bar:say(secrets.hide(("trial %d (%s) failed: %s"):format(failure.trial, label, failure.error)))
      end
      book:add(failure)
    end
    bar:step()
  end
  local reason = session.has_hardware and "opened a real device" -- A worker could not do these over again.
    or process.has_read_input() and "read its input"
    or session.view == "shown" and "a live view and no -j"
  if reason then
    bar:say("the script has " .. reason .. ", so the trials run in turn in this process, with no time limit")
    for _, index in ipairs(trials) do
      on_end(book:run(sweep, index))
    end
  else
    if session.view then
      bar:say("with -j the trials run in workers, at full speed; the live view can neither show nor stop them")
    end
    io.stdout:flush()
    require("tectum.runs.pool").run({
      job = session:job(),
      trials = trials,
      jobs = session.jobs,
      timeout = sweep.timeout,
      on_end = on_end,
      on_tick = function()
        bar:show()
      end,
    })
  end
  return failures
end

--- Failures that are all of one kind give the run their status.
---@param failures tectum.Failure[]
---@param total integer
local function raise_failures(failures, total)
  local first, status = failures[1], failures[1].status
  for _, failure in ipairs(failures) do
    first, status = failure.trial < first.trial and failure or first, failure.status == status and status or "failed"
  end
  local template = "%d of %d trials failed, so the script stops at its sweep; the first, trial %d: %s"
  statuses.raise(status, template:format(#failures, total, first.trial, first.error:match("[^\n]*")))
end

--- Every trial of the session's latest sweep. Raises if one fails; a shard ends here once it has done its part.
---@param session tectum.Session
---@param sweep tectum.Sweep
---@return tectum.Trial[]
function sweeps.complete(session, sweep)
  local book, total = sweeps.open(session.folder, session.sweeps, sweep), sweep.plan.total
  local finished = book:read()
  if #missing_of(finished, total) > 0 then
    local trials, share = missing_of(finished, total, session.shard)
    local bar = progress.new("sweep " .. session.sweeps, "trials", share - #trials, share)
    local failures = run_trials(session, sweep, book, trials, bar)
    book:close()
    bar:finish()
    if #failures > 0 then
      raise_failures(failures, share)
    elseif session.shard then
      session:end_shard()
    end
    finished = book:read()
  end
  for index = 1, total do
    if not finished[index] then
      errors.raise("io", "trial %s is damaged in '%s'; --resume runs it again", index, session.folder)
    end
    overrides.mark_used(finished[index].used or {})
  end
  return finished
end

return sweeps
