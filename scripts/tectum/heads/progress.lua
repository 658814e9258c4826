--- Follows one move, and tells a head that is on its way from one that is stuck or never rests.
local axes = require("tectum.heads.axes")
local view = require("tectum.view")
local progress = {}

local STIR_DEG = 0.15 -- Less than this is an encoder's flicker.

---@class tectum.Progress
---@field target tectum.Pose? None after a stop: anywhere will do.
---@field from tectum.Pose
---@field package previous tectum.Pose The target before.
---@field package least number? The closest that the head has been.
---@field package stalled_s number
---@field package seen_s number?
---@field package lags boolean?
local Progress = {}
Progress.__index = Progress

---@param from tectum.Pose
---@param target tectum.Pose?
---@param last tectum.Progress? The move before.
---@return tectum.Progress
function progress.new(from, target, last)
  local move = { from = from, target = target, previous = last and last.target or from, stalled_s = 0 }
  if target and last and last.lags and view.turn(from, last.from) < STIR_DEG then -- New targets hide no jam.
    move.from, move.previous, move.stalled_s, move.seen_s = last.from, last.previous, last.stalled_s, last.seen_s
  end
  return setmetatable(move, Progress)
end

--- The axis that has not arrived, if any. One that was sent well away from both its position and its last target
--- must at least have stirred; the last target counts because a servo that sags is never quite there.
---@param pose tectum.Pose
---@param both { pan: tectum.Axis, tilt: tectum.Axis }
---@param share number Of the move's length, that it may be off even beyond the tolerance.
---@return string?
function Progress:lagging(pose, both, share)
  self.lags = false
  for _, name in ipairs(self.target and axes.NAMES or {}) do
    local target, tolerance = self.target[name], both[name].tolerance
    local length = math.abs(target - self.from[name])
    local must_stir = math.min(length, math.abs(target - self.previous[name])) > tolerance / 2
    if
      math.abs(pose[name] - target) > math.max(tolerance, share * length)
      or must_stir and math.abs(pose[name] - self.from[name]) < STIR_DEG
    then
      self.lags = true
      return name
    end
  end
end

--- For how long a head that has not settled has been seen to get no closer.
---@param pose tectum.Pose
---@param now number
---@param longest_gap_s number Time between two looks counts up to this: the line may have been down.
---@return number seconds
function Progress:stalled(pose, now, longest_gap_s)
  local distance = self.target and view.turn(pose, self.target) or 0
  self.least = self.least or distance
  self.stalled_s, self.seen_s = self.stalled_s + math.min(now - (self.seen_s or now), longest_gap_s), now
  if distance < self.least - STIR_DEG then
    self.least, self.stalled_s = distance, 0
  end
  return self.stalled_s
end

return progress
