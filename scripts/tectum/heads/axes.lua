--- What the safety layer knows of each axis, and how its angles relate to the driver's.
local errors = require("tectum.errors")
local tables = require("tectum.tables")
local axes = {}

axes.NAMES = { "pan", "tilt" }

---@class tectum.Axis
---@field min number
---@field max number
---@field invert boolean
---@field zero number
---@field scale number
---@field speed number
---@field tolerance number

local FIELDS = {
  min = { type = "number", min = -360, max = 360, required = true, help = "The lowest angle allowed, degrees." },
  max = { type = "number", min = -360, max = 360, required = true, help = "The highest angle allowed, degrees." },
  invert = { type = "boolean", default = false, help = "The motor turns left, or down, for a positive angle." },
  zero = { type = "number", min = -360, max = 360, default = 0, help = "The motor's angle when it looks ahead." },
  scale = { type = "number", min = 1e-3, max = 1e3, default = 1, help = "Real degrees for each of the motor's." },
  speed = { type = "number", min = 0.1, max = 2000, default = 120, help = "Top speed, degrees a second." },
  tolerance = {
    type = "number",
    min = 0.01,
    max = 720,
    default = 3,
    help = "A head that rests further than this from its target is stuck, degrees.",
  },
}

---@param range tectum.Axis
---@param name string
---@return tectum.Axis
local function check_order(range, name)
  if range.min > range.max then
    errors.usage("%s.min (%s) is above its max (%s); swap them", name, range.min, range.max)
  end
  return range
end

--- The settings of the safety layer: `pan`, `tilt` and `patience`.
---@param more (fun(index: integer, name: string): table<string, tectum.Setting>)? A protocol's own keys.
---@return table<string, tectum.Setting>
function axes.fields(more)
  local fields = {
    patience = {
      type = "number",
      min = 0.01,
      max = 3600,
      default = 2,
      help = "A head that neither gets closer nor settles for this many seconds raises an error.",
    },
  }
  for index, name in ipairs(axes.NAMES) do
    fields[name] = {
      type = "table",
      default = {}, -- So that the error names the missing limit.
      fields = tables.merge(FIELDS, more and more(index, name)),
      check = check_order,
      help = "The " .. name .. " axis: { min = , max = } at least.",
    }
  end
  return fields
end

---@param axis tectum.Axis
---@param angle number
---@return number
function axes.to_motor(axis, angle)
  return axis.zero + (axis.invert and -angle or angle) / axis.scale
end

---@param axis tectum.Axis
---@param angle number
---@return number
function axes.from_motor(axis, angle)
  return (axis.invert and axis.zero - angle or angle - axis.zero) * axis.scale
end

---@param both { pan: tectum.Axis, tilt: tectum.Axis }
---@return tectum.Pose speed In the motors' degrees a second.
function axes.motor_speed(both)
  return { pan = both.pan.speed / both.pan.scale, tilt = both.tilt.speed / both.tilt.scale }
end

---@param both { pan: tectum.Axis, tilt: tectum.Axis }
---@return tectum.Limits
function axes.motor_limits(both)
  local limits = {}
  for _, name in ipairs(axes.NAMES) do
    local one, other = axes.to_motor(both[name], both[name].min), axes.to_motor(both[name], both[name].max)
    limits[name] = { min = math.min(one, other), max = math.max(one, other) }
  end
  return limits
end

--- The nearest pose within the limits.
---@param limits tectum.Limits|tectum.Safeguards
---@param pose tectum.Pose
---@return tectum.Pose
function axes.clamp(limits, pose)
  return {
    pan = math.max(limits.pan.min, math.min(limits.pan.max, pose.pan)),
    tilt = math.max(limits.tilt.min, math.min(limits.tilt.max, pose.tilt)),
  }
end

return axes
