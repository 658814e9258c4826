--- Changes live settings at given saccades, frames or seconds: in steps, ramps and repeats.
local errors = require("tectum.errors")
local live = require("tectum.gaze.live")
local settings = require("tectum.settings")
local setup = require("tectum.gaze.setup")
local tables = require("tectum.tables")
local schedule = {}

local UNITS = { "saccades", "frames", "seconds" }
local SLACK = 1e-9 -- Frame times are sums of fractions.

schedule.schema = settings.declare("schedule", {
  saccades = { type = "integer", min = 0, help = "Once this many saccades are done." },
  frames = { type = "integer", min = 0, help = "Once this many frames are done." },
  seconds = { type = "number", min = 0, help = "This long after the first frame." },
  over = { type = "number", min = 1e-6, help = "Ramps numbers to their new values over this many of the same unit." },
  every = { type = "number", min = 1e-6, help = "Repeats with this period." },
})

---@class tectum.ScheduleEntry
---@field unit "saccades"|"frames"|"seconds"
---@field due number
---@field over number?
---@field every number?
---@field changes table<string, any>
---@field ramp { start: number, from: table<string, number>, share: number }?

---@param g tectum.Gaze
---@param given any
---@param position integer
---@return tectum.ScheduleEntry
local function read_entry(g, given, position)
  if type(given) ~= "table" then
    errors.usage("schedule: entry %s must be a table such as { saccades = 100, prism = 'flip_y' }", position)
  end
  local timing, changes = {}, {}
  for key, value in pairs(given) do
    (schedule.schema.fields[key] and timing or changes)[key] = value
  end
  local entry = schedule.schema:resolve(timing)
  entry.changes = live.flatten(changes)
  local names = tables.keys(entry.changes)
  for _, unit in ipairs(UNITS) do
    if entry[unit] and entry.unit then
      errors.usage("schedule: entry %s has both %s and %s; keep one", position, entry.unit, unit)
    elseif entry[unit] then
      entry.unit, entry.due = unit, entry[unit]
    end
  end
  for _, key in ipairs(entry.unit and {} or tables.keys(changes)) do
    if not setup.schema.fields[key:match("^[^.]*")] then
      errors.unknown("schedule: entry " .. position, "time", key, UNITS)
    end
  end
  if not entry.unit or #names == 0 then
    local template = "schedule: entry %s needs a time (saccades, frames or seconds) and a setting to change; it has: %s"
    errors.usage(template, position, table.concat(tables.keys(given), ", "))
  end
  for _, key in ipairs(names) do
    live.check(g, key, entry.changes[key])
    if entry.over and type(entry.changes[key]) ~= "number" then
      errors.usage("schedule: entry %s cannot ramp %s, which is not a number; leave out `over`", position, key)
    end
  end
  return entry
end

---@class tectum.Schedule
---@field private entries tectum.ScheduleEntry[]
local Schedule = {}
Schedule.__index = Schedule

--- Checks every entry now, so that a slip in the last one does not end a long run.
---@param g tectum.Gaze
---@param given table[]
---@return tectum.Schedule
function schedule.new(g, given)
  if #tables.keys(given) > 0 then
    errors.usage("schedule must be a list of entries: { { saccades = 100, prism = 'flip_y' }, ... }")
  end
  local entries = {}
  for _ in pairs(given) do -- Counts them all, so that a nil does not hide those after it.
    table.insert(entries, read_entry(g, given[#entries + 1], #entries + 1))
  end
  return setmetatable({ entries = entries }, Schedule)
end

--- A ramp starts from the value at hand. A thing that is off counts as 0, or if it cannot be 0 comes on at once.
---@param g tectum.Gaze
---@param entry tectum.ScheduleEntry
local function start_ramp(g, entry)
  entry.ramp = { start = entry.due, from = {}, share = 0 }
  for key, goal in pairs(entry.changes) do
    entry.ramp.from[key] = tonumber(g:get(key)) or pcall(live.check, g, key, 0) and 0 or goal
  end
end

---@param g tectum.Gaze
---@param entry tectum.ScheduleEntry
---@param now number
local function continue_ramp(g, entry, now)
  local ramp, between = assert(entry.ramp), {}
  local share = (now - ramp.start) / entry.over
  if share > 1 - SLACK then
    entry.ramp = nil
    g:set(entry.changes, true)
  elseif share > ramp.share then
    for key, goal in pairs(entry.changes) do
      between[key] = ramp.from[key] + share * (goal - ramp.from[key])
    end
    ramp.share = share
    g:set(between, true)
  end
end

--- Makes the changes that are due, in the order they were written.
---@param g tectum.Gaze
---@param done table<string, number> By unit.
function Schedule:update(g, done)
  for _, entry in ipairs(self.entries) do
    local now = done[entry.unit]
    if entry.ramp then
      continue_ramp(g, entry, now)
    end
    if now + SLACK >= entry.due then
      if entry.over then
        start_ramp(g, entry)
        continue_ramp(g, entry, now)
      else
        g:set(entry.changes)
      end
      local every = entry.every
      entry.due = every and entry.due + every * (math.floor((now + SLACK - entry.due) / every) + 1) or math.huge
    end
  end
end

return schedule
