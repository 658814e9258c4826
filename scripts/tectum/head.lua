--- T.head: a pan-tilt unit. Any table with `move`, `pose` and `settled` is one.
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local view = require("tectum.view")
local head = {}

---@class tectum.Limits
---@field pan { min: number, max: number }
---@field tilt { min: number, max: number }

---@class tectum.Head
---@field move fun(self: tectum.Head, pose: tectum.Pose)
---@field pose fun(self: tectum.Head): tectum.Pose
---@field settled fun(self: tectum.Head): boolean
---@field limits tectum.Limits
---@field [string] any

head.names = { "sim" }

---@param driver table
---@return tectum.Head
local function checked_driver(driver)
  for _, method in ipairs({ "move", "pose", "settled" }) do
    if type(driver[method]) ~= "function" then
      errors.usage("head: a driver needs the methods move, pose and settled; this one has no %s", method)
    end
  end
  for _, axis in ipairs({ "pan", "tilt" }) do
    local range = type(driver.limits) == "table" and driver.limits[axis]
    if not (type(range) == "table" and settings.is_finite(range.min) and settings.is_finite(range.max)) then
      errors.usage("head: a driver needs limits = { pan = { min = , max = }, tilt = { min = , max = } }")
    end
  end
  return driver
end

---@param described string|table A name, { name, key = ... }, or a head.
---@return tectum.Head
function head.new(described)
  if type(described) == "table" and described.move then
    return current.use_device(checked_driver(described))
  end
  local name, keys = settings.variant("head", described, head.names)
  return current.open_device(require("tectum.heads." .. name), keys, name == "sim")
end

--- What a driver reports, checked.
---@param driver tectum.Head
---@return tectum.Pose
function head.pose_of(driver)
  return view.checked_pose(driver:pose(), "the head's pose")
end

--- The nearest pose within the limits.
---@param limits tectum.Limits
---@param pose tectum.Pose
---@return tectum.Pose
function head.clamp(limits, pose)
  return {
    pan = math.max(limits.pan.min, math.min(limits.pan.max, pose.pan)),
    tilt = math.max(limits.tilt.min, math.min(limits.tilt.max, pose.tilt)),
  }
end

return head
