--- Tells which frames were exposed with the head at rest, though nobody said how late the camera is.
---
--- The delay from a command to the first frame that moves is at least the camera's latency. So a frame that comes
--- longer than that after the head settled is from after the move. It must also be as still as the view was before,
--- since a head rings on after its encoders have settled.
local core = require("tectum.core.stillness")
local tables = require("tectum.tables")
local settling = {}

local LONGEST_LATENCY_S = 1
local LONGEST_RINGING_S = 0.4 -- After that, what still moves is the scene.
local DELAYS_KEPT = 9
local SLACK_S = 1e-6

-- Shares of the stillness before the move.
local MOVING_BELOW, STILL_ABOVE = 0.3, 0.6
local LEAST_STILLNESS = 0.05 -- In a view with less, the start of a move cannot be told.
local DOUBT_AFTER = 4 -- Surprises of the learner. A change of the lens or the gears usually takes fewer.
local VISIBLE_TURN = 1 -- Degrees.

---@class tectum.Settling
---@field private watch any
---@field private delays number[] Of the latest moves whose start was seen.
---@field private before number The share of the view that was still before the move.
---@field private must_show boolean The move is too large, and the view too clear, for its start to pass unseen.
---@field private surprises integer Since the learner last learned.
---@field private command_s number
---@field private delay_s number? Of this move.
---@field private settled_s number?
---@field private previous_s number The time of the frame before.
local Settling = {}
Settling.__index = Settling

---@param size tectum.Size
---@return tectum.Settling
function settling.new(size)
  return setmetatable({ watch = core.new(size.width, size.height), delays = {}, surprises = 0 }, Settling)
end

--- The usual delay from a command to the first frame that shows it; nil until one has been seen.
---@return number?
function Settling:usual_delay()
  local sorted = { tables.unpack(self.delays) }
  table.sort(sorted)
  return sorted[math.floor(#sorted / 2) + 1]
end

--- How long after a move its last frame may still arrive. Until a few moves agree, it is the longest allowed for.
---@return number
function Settling:safe_delay()
  return #self.delays >= 3 and self:usual_delay() or LONGEST_LATENCY_S
end

--- Notes a command, given just after these two frames at rest.
---@param before tectum.SeenFrame[]
---@param now number
---@param turn number Degrees.
function Settling:start(before, now, turn)
  self.watch:push(before[1].image)
  self.before = self.watch:push(before[2].image, true) or 0
  self.must_show = self.before > LEAST_STILLNESS and turn >= VISIBLE_TURN
  self.command_s, self.previous_s, self.delay_s, self.settled_s = now, before[2].time, nil, nil
end

--- Takes the next frame. Returns true if it and the one before were both exposed at rest.
---@param frame tectum.SeenFrame
---@param settled_s number|false The time, if the head says now that it has settled.
---@return boolean
function Settling:is_over(frame, settled_s)
  local stillness, previous_s = self.watch:push(frame.image), self.previous_s
  self.previous_s = frame.time
  if not self.delay_s and self.before > LEAST_STILLNESS and (stillness or 0) < MOVING_BELOW * self.before then
    self.delay_s = math.max(0, frame.time - self.command_s)
  end
  self.settled_s = settled_s and (self.settled_s or settled_s) or nil
  if not self.settled_s then
    return false
  end
  -- A start may be seen too early, when something moves, or not at all: the usual delay covers both.
  local delay_s = self.delay_s and math.max(self.delay_s, self:usual_delay() or 0) or 2 * self:safe_delay()
  if self.must_show and not self.delay_s or self.surprises == DOUBT_AFTER then -- The camera may have become slower.
    delay_s = LONGEST_LATENCY_S
  end
  local clear_for_s = previous_s - self.settled_s - math.min(delay_s, LONGEST_LATENCY_S)
  local is_still = (stillness or 1) >= STILL_ABOVE * self.before
  if clear_for_s < SLACK_S or not (is_still or clear_for_s > LONGEST_RINGING_S) then
    return false
  end
  self.delays[#self.delays + 1] = self.delay_s
  if #self.delays > DELAYS_KEPT then
    table.remove(self.delays, 1)
  end
  return true
end

--- Notes the learner's verdict. A camera that has fallen a whole saccade behind shows each move's start in the
--- next one's place, and only the learner can tell. One long wait lets it catch up.
---@param row table
function Settling:hear(row)
  self.surprises = row.learned and 0 or self.surprises % DOUBT_AFTER + (row.reason == "surprise" and 1 or 0)
end

return settling
