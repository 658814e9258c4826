--- Follows one move, and tells a head that is on its way from one that is stuck or never rests.
local axes = require("tectum.heads.axes")
local view = require("tectum.view")
local progress = {}

local STIR_DEG = 0.15 -- Less than this is an encoder's flicker.

---@class tectum.Progress
---@field target tectum.Pose? None after a stop: anywhere will do.
---@field from tectum.Pose
---@field private previous tectum.Pose The target before.
---@field private least number The closest that the head has been.
---@field private since number? When it last got closer.
local Progress = {}
Progress.__index = Progress

---@param from tectum.Pose
---@param target tectum.Pose?
---@param last tectum.Progress? The move before.
---@return tectum.Progress
function progress.new(from, target, last)
  local move = setmetatable({ from = from, target = target, previous = last and last.target or from }, Progress)
  move.least = target and view.turn(from, target) or 0
  if last and last.since and target and view.turn(from, last.from) < STIR_DEG then
    move.from, move.previous, move.since = last.from, last.previous, last.since -- New targets hide no jam.
  end
  return move
end

--- The axis that has not arrived, if any. One that was sent well away from both its position and its last target
--- must at least have stirred; the last target counts because a servo that sags is never quite there.
---@param pose tectum.Pose
---@param both { pan: tectum.Axis, tilt: tectum.Axis }
---@param share number Of the move's length, that it may be off even beyond the tolerance.
---@return string?
function Progress:lagging(pose, both, share)
  for _, name in ipairs(self.target and axes.NAMES or {}) do
    local target, tolerance = self.target[name], both[name].tolerance
    local length = math.abs(target - self.from[name])
    local must_stir = math.min(length, math.abs(target - self.previous[name])) > tolerance / 2
    if
      math.abs(pose[name] - target) > math.max(tolerance, share * length)
      or must_stir and math.abs(pose[name] - self.from[name]) < STIR_DEG
    then
      return name
    end
  end
end

--- For how long a head that has not settled has got no closer.
---@param pose tectum.Pose
---@param now number
---@return number seconds
function Progress:stalled(pose, now)
  local distance = self.target and view.turn(pose, self.target) or 0
  if not self.since or distance < self.least - STIR_DEG then
    self.least, self.since = math.min(distance, self.least), now
  end
  return now - self.since
end

function Progress:arrive()
  self.since = nil
end

return progress
