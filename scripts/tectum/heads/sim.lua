--- A simulated pan-tilt head. Its clock is virtual: it moves on only in `wait` and when its camera takes a frame.
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local sim = {}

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
    help = "Resolution of the motors and their encoders, degrees; 0 is continuous, and the paper's head has 1.",
  },
})

--- One axis. Its motion is a list of phases of constant acceleration, the last of which is rest.
---@class tectum.SimMotor
---@field range { min: number, max: number }
---@field settings table
---@field phases { time: number, angle: number, speed: number, acceleration: number }[]
local Motor = {}
Motor.__index = Motor

---@param range { min: number, max: number }
---@param values table
---@return tectum.SimMotor
local function new_motor(range, values)
  local motor = setmetatable({ range = { min = range.min, max = range.max }, settings = values }, Motor)
  motor.phases = { { time = 0, angle = motor:nearest_step(0), speed = 0, acceleration = 0 } }
  return motor
end

--- The nearest angle at which the motor can rest.
---@param angle number
---@return number
function Motor:nearest_step(angle)
  local step = self.settings.step
  if step and step > 1e-9 then
    angle = math.floor(angle / step + 0.5) / (1 / step) -- Dividing keeps decimal steps decimal.
  end
  return math.max(self.range.min, math.min(self.range.max, angle)) + 0.0
end

---@param time number
---@return number angle
---@return number speed
function Motor:state(time)
  local current = #self.phases
  while current > 1 and self.phases[current].time > time do
    current = current - 1
  end
  local phase = self.phases[current]
  local elapsed = math.max(0, time - phase.time)
  local speed = phase.speed + phase.acceleration * elapsed
  return phase.angle + (phase.speed + speed) / 2 * elapsed, speed
end

--- Where the motor would come to rest if it braked from `time` on.
---@param time number
---@return number
function Motor:stopping_angle(time)
  local angle, speed = self:state(time)
  return angle + speed * math.abs(speed) / (2 * self.settings.acceleration)
end

---@return number
function Motor:arrival()
  return self.phases[#self.phases].time
end

--- Plans the quickest way to a target from the motor's state at `time`: speed up, cruise, brake.
---@param target number
---@param time number
function Motor:drive(target, time)
  target = self:nearest_step(target)
  if target == self.phases[#self.phases].angle then
    return
  end
  local angle, speed = self:state(time)
  local sign = target >= self:stopping_angle(time) and 1 or -1
  local limit, distance = self.settings.acceleration, sign * (target - angle)
  local unbounded = math.sqrt(math.max(0, limit * distance + speed * speed / 2))
  local peak = math.min(self.settings.speed, unbounded)
  local cruise = peak < unbounded and (unbounded * unbounded - peak * peak) / (limit * peak) or 0

  self.phases = {}
  for _, leg in ipairs({ { (peak - sign * speed) / limit, sign }, { cruise, 0 }, { peak / limit, -sign } }) do
    table.insert(self.phases, { time = time, angle = angle, speed = speed, acceleration = leg[2] * limit })
    time = time + math.max(0, leg[1])
    angle, speed = self:state(time)
  end
  table.insert(self.phases, { time = time, angle = target, speed = 0, acceleration = 0 })
end

---@class tectum.SimHead
---@field limits { pan: { min: number, max: number }, tilt: { min: number, max: number } }
---@field settings table
---@field clock { now: number } Virtual seconds, shared with the cameras that ride on the head.
---@field private motors { pan: tectum.SimMotor, tilt: tectum.SimMotor }
---@field private closed boolean?
local Head = {}
Head.__index = Head

---@param keys table?
---@return tectum.SimHead
function sim.new(keys)
  local values = sim.schema:resolve(keys)
  return setmetatable({
    settings = values,
    limits = { pan = values.pan, tilt = values.tilt },
    clock = { now = 0 },
    motors = { pan = new_motor(values.pan, values), tilt = new_motor(values.tilt, values) },
  }, Head)
end

--- Sets off toward a pose, clamped to the limits. A move under way bends toward the new target.
---@param pose { pan: number, tilt: number }
function Head:move(pose)
  if self.closed then
    errors.usage("move: this head is closed")
  elseif type(pose) ~= "table" then
    errors.usage("move: the pose must be { pan = , tilt = }, not %s", errors.describe(pose))
  end
  for _, axis in ipairs({ "pan", "tilt" }) do
    local angle = pose[axis]
    if type(angle) ~= "number" or angle ~= angle or math.abs(angle) == math.huge then
      errors.usage("move: %s must be a finite number of degrees, not %s", axis, errors.describe(angle))
    end
  end
  self.motors.pan:drive(pose.pan, self.clock.now)
  self.motors.tilt:drive(pose.tilt, self.clock.now)
end

--- Where the head really points, which only a simulated camera may know.
---@return { pan: number, tilt: number }
function Head:true_pose()
  return { pan = (self.motors.pan:state(self.clock.now)), tilt = (self.motors.tilt:state(self.clock.now)) }
end

--- What the encoders report.
---@return { pan: number, tilt: number }
function Head:pose()
  local pose = self:true_pose()
  return { pan = self.motors.pan:nearest_step(pose.pan), tilt = self.motors.tilt:nearest_step(pose.tilt) }
end

---@private
---@return number
function Head:arrival()
  return math.max(self.motors.pan:arrival(), self.motors.tilt:arrival())
end

---@return boolean
function Head:settled()
  return self.clock.now >= self:arrival()
end

--- Brakes as hard as the motors can.
function Head:stop()
  for _, motor in pairs(self.motors) do
    motor:drive(motor:stopping_angle(self.clock.now), self.clock.now)
  end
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
