--- Where the head has been of late, so that a frame that arrives late gets the pose of its exposure.
local view = require("tectum.view")
local poses = {}

local KEPT_S = 2
local ENCODER_NOISE = 0.2 -- Degrees.

---@class tectum.Poses
---@field moved_s number When the head was last seen to move.
---@field private history { time: number, pose: tectum.Pose }[]
local Poses = {}
Poses.__index = Poses

---@return tectum.Poses
function poses.new()
  return setmetatable({ history = {}, moved_s = -math.huge }, Poses)
end

---@param time number
---@param pose tectum.Pose
---@param settled boolean
function Poses:add(time, pose, settled)
  local history = self.history
  if not settled or (history[1] and view.turn(pose, history[#history].pose) > ENCODER_NOISE) then
    self.moved_s = time
  end
  history[#history + 1] = { time = time, pose = pose }
  while history[1].time < time - KEPT_S do
    table.remove(history, 1)
  end
end

--- Linear between the times at which it was read.
---@param time number
---@return tectum.Pose
function Poses:at(time)
  local history, position = self.history, #self.history
  while position > 1 and history[position].time > time do
    position = position - 1
  end
  local earlier, later = history[position], history[position + 1]
  if not later or time <= earlier.time then
    return earlier.pose
  end
  local share = (time - earlier.time) / (later.time - earlier.time)
  return {
    pan = earlier.pose.pan + share * (later.pose.pan - earlier.pose.pan),
    tilt = earlier.pose.tilt + share * (later.pose.tilt - earlier.pose.tilt),
  }
end

return poses
