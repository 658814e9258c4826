--- A folder with every saccade and its four frames, from which any learner can learn with no head attached.
local errors = require("tectum.errors")
local image = require("tectum.image")
local json = require("tectum.json")
local paths = require("tectum.paths")
local results = require("tectum.results")
local stored = require("tectum.stored")
local tables = require("tectum.tables")
local saccade_log = {}

local FORMAT = { name = "saccade log", version = 1 }
local COLUMNS = { "n", "time", "frame", "x", "y", "channel", "pan", "tilt", "error", "learned", "reason", "confidence" }
local SIDES = { "before", "after" }

---@param folder string
---@param n integer
---@param side string
---@param position integer
---@return string
local function frame_path(folder, n, side, position)
  return ("%s/%06d-%s-%d.png"):format(folder, n, side, position)
end

---@class tectum.SaccadeLog
---@field private folder string
---@field private count integer
local Log = {}
Log.__index = Log

---@param folder string
---@param size tectum.Size
---@param head tectum.Head?
---@return tectum.SaccadeLog
function saccade_log.create(folder, size, head)
  if not head then
    errors.usage("record: saccades needs a head, and this gaze has none")
  end
  paths.make_empty_folder(folder, "record")
  stored.save(folder .. "/log.json", FORMAT, { width = size.width, height = size.height, limits = assert(head).limits })
  return setmetatable({ folder = folder, count = 0 }, Log)
end

--- The line goes last, so that a log that is cut short names only saccades that are whole.
---@param row table
---@param seen tectum.Observation
function Log:add(row, seen)
  self.count = self.count + 1
  for _, side in ipairs(SIDES) do
    for position, frame in ipairs(seen[side]) do
      frame:save(frame_path(self.folder, self.count, side, position))
    end
  end
  local entry =
    { time = row.time, frame = row.frame, channel = row.channel, point = seen.point, from = seen.from, to = seen.to }
  local file, problem = io.open(self.folder .. "/saccades.jsonl", "ab")
  if file then
    file:write(json.encode(entry), "\n")
    problem = select(2, file:close())
  end
  if problem then
    errors.raise("io", "cannot add to the saccade log in '%s': %s", self.folder, problem)
  end
end

---@param folder string
---@param n integer
---@param line string
---@return table entry
---@return tectum.Observation
local function read_entry(folder, n, line)
  local entry, problem = json.decode(line)
  if not entry then
    errors.raise("io", "line %s of '%s/saccades.jsonl' is damaged: %s", n, folder, problem)
  end
  ---@cast entry table
  local seen = { point = entry.point, from = entry.from, to = entry.to }
  for _, side in ipairs(SIDES) do
    seen[side] = { image.new(frame_path(folder, n, side, 1)), image.new(frame_path(folder, n, side, 2)) }
  end
  return entry, seen
end

--- Shows a learner every saccade of a log, in order.
---@param folder string
---@param described any A learner, or its description as for T.gaze.
---@return tectum.Results rows With this learner's verdicts.
---@return tectum.Learner
function saccade_log.replay(folder, described)
  if type(folder) ~= "string" then
    errors.usage("replay: the first argument must be the folder of a saccade log, not %s", errors.describe(folder))
  end
  local about = stored.load(folder .. "/log.json", FORMAT)
  local learner = require("tectum.gaze.setup").learner(described, 1, about, about)
  local path, rows = folder .. "/saccades.jsonl", {}
  for line in (paths.identity(path) and stored.read_file(path) or ""):gmatch("([^\n]*)\n") do
    local entry, seen = read_entry(folder, #rows + 1, line)
    local lesson = require("tectum.gaze.saccade").teach(learner, seen, true)
    local about_row = { n = #rows + 1, time = entry.time, frame = entry.frame, channel = entry.channel }
    rows[#rows + 1] = tables.merge(seen.point, seen.to, about_row, lesson)
  end
  return results.new(rows, COLUMNS), learner
end

return saccade_log
