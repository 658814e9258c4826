--- A simulated pan-tilt head. Its clock is virtual: it moves on only in `wait` and when its camera takes a frame.
local axes = require("tectum.simulator.axis")
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local faults = require("tectum.simulator.faults")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local sim = {}

local AXES, STREAM = { "pan", "tilt" }, 0x51ea

---@param axis string
---@param reach number The default limit on either side, degrees.
---@param most number
---@return tectum.Setting
local function travel(axis, reach, most)
  return {
    type = "table",
    default = {},
    help = "How far the head can " .. axis .. ".",
    fields = {
      min = { type = "number", min = -most, max = most, default = -reach, help = "The lowest angle, degrees." },
      max = { type = "number", min = -most, max = most, default = reach, help = "The highest angle, degrees." },
    },
    check = function(range, name)
      if range.min > range.max then
        errors.usage("%s.min (%s) is above its max (%s); swap them", name, range.min, range.max)
      end
      return range
    end,
  }
end

local GAIN = { type = "number", min = -10, max = 10, default = 1, help = "Real degrees for each reported degree." }
local GAINS = settings.declare("sim head.gain", { pan = GAIN, tilt = GAIN })

---@param gain any
---@param name string
---@return number|{ pan: number, tilt: number }
local function check_gain(gain, name)
  if type(gain) == "table" then
    return GAINS:resolve(gain)
  elseif not (settings.is_finite(gain) and math.abs(gain) <= GAIN.max) then
    errors.usage("%s must be %s or { pan = , tilt = }, not %s", name, settings.expected(GAIN), errors.describe(gain))
  end
  return gain
end

sim.schema = settings.declare("sim head", {
  pan = travel("pan", 60, 180),
  tilt = travel("tilt", 30, 90),
  speed = { type = "number", min = 0.1, max = 1e6, default = 300, help = "Top speed of each axis, degrees a second." },
  acceleration = {
    type = "number",
    min = 0.1,
    max = 1e9,
    default = 6000,
    help = "How hard each axis speeds up and brakes, degrees a second squared.",
  },
  step = {
    type = "number",
    min = 0,
    max = 10,
    default = 0.05,
    off = true,
    live = true,
    help = "Resolution of the motors and their encoders, degrees; 0 is continuous, and the paper's head has 1.",
  },
  faults = faults.switch("false turns off jitter, backlash, ringing and tilt_offset, unless they are given."),
  jitter = faults.amount(
    0.02,
    0,
    10,
    "Standard deviation of where a move really ends, unseen by the encoders, degrees."
  ),
  backlash = faults.amount(0.1, 0, 10, "Play between the encoders and the camera, real degrees."),
  ringing = faults.amount(0.1, 0, 10, "Amplitude of the damped swing after a move of 10 degrees or more, degrees."),
  tilt_offset = faults.amount(0.5, -45, 45, "The real tilt when the encoder reports 0, degrees."),
  gain = {
    type = "any",
    default = 1,
    live = true,
    check = check_gain,
    help = "Real degrees for each reported degree, of either sign: a number or { pan = , tilt = }.",
  },
  gain_loss = faults.amount(0, 0, 1, "The share of both gains that is lost."),
  seed = { type = "integer", min = -2 ^ 53, max = 2 ^ 53, default = 1, help = "Chooses the jitter." },
})

---@param values table
---@param axis string
---@return tectum.SimGear
local function gear_of(values, axis)
  local gain = type(values.gain) == "table" and values.gain[axis] or values.gain
  return {
    gain = gain * (1 - (values.gain_loss or 0)),
    backlash = values.backlash or 0,
    offset = axis == "tilt" and values.tilt_offset or 0,
  }
end

---@class tectum.SimHead
---@field limits { pan: { min: number, max: number }, tilt: { min: number, max: number } }
---@field settings table
---@field clock { now: number } Virtual seconds, shared with the cameras that ride on the head.
---@field private given table
---@field package axes { pan: tectum.SimAxis, tilt: tectum.SimAxis }
---@field private random fun(): number
---@field private closed boolean?
local Head = { schema = sim.schema }
Head.__index = Head

---@param keys table?
---@return tectum.SimHead
function sim.new(keys)
  local values = faults.resolve(sim.schema, keys)
  local head = setmetatable({
    settings = values,
    given = tables.merge(keys),
    limits = { pan = values.pan, tilt = values.tilt },
    clock = { now = 0 },
    axes = {},
    random = base.generator(values.seed, STREAM),
  }, Head)
  for _, axis in ipairs(AXES) do
    head.axes[axis] = axes.new(values[axis], values, gear_of(values, axis))
  end
  return head
end

--- Changes a live setting from now on.
---@param key string
---@param value any
function Head:set(key, value)
  self.given, self.settings = faults.change(sim.schema, self.given, key, value)
  for _, axis in ipairs(AXES) do
    self.axes[axis]:refit(self.clock.now, self.settings, gear_of(self.settings, axis))
  end
end

--- Sets off toward a pose, clamped to the limits. A move under way bends toward the new target.
---@param pose { pan: number, tilt: number }
function Head:move(pose)
  if self.closed then
    errors.usage("move: this head is closed")
  elseif type(pose) ~= "table" then
    errors.usage("move: the pose must be { pan = , tilt = }, not %s", errors.describe(pose))
  end
  for _, axis in ipairs(AXES) do
    local angle = pose[axis]
    if type(angle) ~= "number" or angle ~= angle or math.abs(angle) == math.huge then
      errors.usage("move: %s must be a finite number of degrees, not %s", axis, errors.describe(angle))
    end
  end
  for _, axis in ipairs(AXES) do
    local radius = math.sqrt(-2 * math.log(1 - self.random())) -- Box and Muller's normal deviate.
    local slip = (self.settings.jitter or 0) * radius * math.cos(2 * math.pi * self.random())
    self.axes[axis]:drive(self.clock.now, pose[axis], slip)
  end
end

--- Where the head really points, which only a simulated camera may know.
---@param time number? Now, or up to 2 s ago.
---@return { pan: number, tilt: number }
function Head:true_pose(time)
  time = time or self.clock.now
  return { pan = self.axes.pan:real(time), tilt = self.axes.tilt:real(time) }
end

--- The truth about an axis: but for steps, play, jitter and ringing, its real angle is gain * reported + offset.
---@param axis "pan"|"tilt"
---@return number gain
---@return number offset
function Head:calibration(axis)
  return self.axes[axis]:calibration()
end

--- What the encoders report.
---@return { pan: number, tilt: number }
function Head:pose()
  return { pan = self.axes.pan:encoder(self.clock.now), tilt = self.axes.tilt:encoder(self.clock.now) }
end

---@private
---@return number
function Head:arrival()
  return math.max(self.axes.pan:arrival(), self.axes.tilt:arrival())
end

---@return boolean
function Head:settled()
  return self.clock.now >= self:arrival()
end

--- Brakes as hard as the motors can.
function Head:stop()
  self.axes.pan:stop(self.clock.now)
  self.axes.tilt:stop(self.clock.now)
end

--- Moves the clock on until the head has settled.
function Head:wait()
  self.clock.now = math.max(self.clock.now, self:arrival())
end

function Head:close()
  self:stop()
  self.closed = true
end

return sim
