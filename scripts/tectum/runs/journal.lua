--- The trials of a sweep in the run folder. Each process appends to a file of its own: for a trial, one line that
--- describes it and then its rows. The line has their length and hash, so a trial is either whole or missing.
local base = require("tectum.core.base")
local digest = require("tectum.core.digest")
local disk = require("tectum.runs.disk")
local folder = require("tectum.runs.folder")
local lines = require("tectum.runs.lines")
local notebook = require("tectum.runs.notebook")
local paths = require("tectum.paths")
local secrets = require("tectum.runs.secrets")
local tables = require("tectum.tables")
local trial = require("tectum.runs.trial")
local uv = require("luv")
local journal = {}

local WORK_AT_RISK_S = 0.1 -- Quicker trials share one wait for the disk.

---@class tectum.Journal
---@field private root string
---@field private number integer The sweep's.
---@field private home string
---@field private file tectum.File?
---@field private unsynced string[]
---@field private synced_s number
local Journal = {}
Journal.__index = Journal

---@param root string
---@param number integer
---@return tectum.Journal
function journal.new(root, number)
  local home = root .. "/" .. folder.place_of(number)
  return setmetatable({ root = root, number = number, home = home, unsynced = {}, synced_s = base.clock() }, Journal)
end

---@param entry tectum.Trial|tectum.Failure
function Journal:add(entry)
  local body = entry.body or ""
  local head = tables.merge(entry, { bytes = #body, sha256 = digest.of_text(body) })
  head.body, head.error = nil, secrets.hide(entry.error)
  self.file = self.file or disk.open_next(self.home .. "/trials")
  self.file:append(lines.encode(head) .. body)
  if base.clock() - self.synced_s > WORK_AT_RISK_S then
    self:sync()
  end
end

---@private
function Journal:sync()
  for _, path in ipairs(self.unsynced) do
    disk.sync(path)
  end
  disk.sync(self.file.path, self.home)
  self.unsynced, self.synced_s = {}, base.clock()
end

--- What an earlier try of a trial left is set aside, not lost.
---@param path string
local function set_aside(path)
  local try = 1
  if uv.fs_stat(path) then
    while uv.fs_stat(path .. ".try-" .. try) do
      try = try + 1
    end
    uv.fs_rename(path, path .. ".try-" .. try)
  end
end

--- Runs a trial in this process, and stores it if it finishes.
---@param sweep tectum.Sweep
---@param index integer
---@return tectum.Failure?
function Journal:run(sweep, index)
  local place = folder.place_of(self.number, index)
  set_aside(self.root .. "/" .. place)
  local notes = notebook.new(self.root, place)
  local finished, problem = trial.run(sweep, index, notes)
  notes:close()
  if not finished then
    return trial.failure(index, problem)
  end
  for _, path in ipairs(notes:paths()) do
    table.insert(self.unsynced, path)
  end
  self:add(finished)
end

function Journal:close()
  if self.file then
    self:sync()
    self.file:close()
    self.file = nil
  end
end

--- The next entry; nil at the end, or where a crash cut the file short.
---@param file file*
---@return table?
local function read_entry(file)
  local entry = lines.decode(file:read("*L") or "")
  if entry and type(entry.bytes) == "number" then
    entry.body = entry.bytes > 0 and file:read(entry.bytes) or ""
    return digest.of_text(entry.body) == entry.sha256 and entry or nil
  end
end

--- By trial: the finished ones, and the latest failure of the others.
---@return table<integer, tectum.Trial>
---@return table<integer, tectum.Failure>
function Journal:read()
  local finished, failed, numbers = {}, {}, {}
  for _, name in ipairs(paths.list(self.home)) do
    numbers[#numbers + 1] = tonumber(name:match("^trials%-(%d+)%.jsonl$") or "")
  end
  table.sort(numbers)
  for _, number in ipairs(numbers) do
    local file = assert(io.open(("%s/trials-%d.jsonl"):format(self.home, number), "rb"))
    for entry in read_entry, file do
      if entry.error then
        failed[entry.trial] = not finished[entry.trial] and entry or nil
      else
        finished[entry.trial], failed[entry.trial] = entry, nil
      end
    end
    file:close()
  end
  return finished, failed
end

return journal
