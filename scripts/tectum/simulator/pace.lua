--- Ties the simulator to the real clock, and to a head that is not simulated.
local base = require("tectum.core.base")
local poses = require("tectum.poses")
local uv = require("luv")
local pace = {}

--- Sleeps until a time on T.clock's clock.
---@param time number
function pace.sleep_until(time)
  while base.clock() < time do
    uv.sleep(math.ceil(1000 * math.min(time - base.clock(), 0.1)))
  end
end

---@class tectum.Rider
---@field head table
---@field private history tectum.Poses
local Rider = {}
Rider.__index = Rider

--- Gives a past to a head that only reports where it is now, so that latency and blur work on it too.
---@param head table
---@return table
function pace.with_past(head)
  return head.true_pose and head or setmetatable({ head = head, history = poses.new() }, Rider)
end

--- Asks the head where it is.
---@param epoch number|false? On the real clock: where the simulator's time 0 lies.
---@param time number Otherwise: the simulator's time.
function Rider:sample(epoch, time)
  local asked = base.clock()
  local pose = self.head:pose()
  local measured_s = self.head.pose_time and self.head:pose_time() or (asked + base.clock()) / 2
  self.history:add(epoch and measured_s - epoch or time, { pan = pose.pan, tilt = pose.tilt }, true)
end

---@param time number
---@return tectum.Pose
function Rider:true_pose(time)
  return self.history:at(time)
end

return pace
