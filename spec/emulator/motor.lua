--- One motor, which turns at a constant speed in real time, and the gear between it and the camera.
local uv = require("luv")
local motor = {}

local FLAT_OUT, MEMORY_S = 1000, 10
local HUNT_DEG, HUNT_HZ = 1, 7

local function now()
  return uv.hrtime() / 1e9
end

local Motor = {}
Motor.__index = Motor

--- `faults` is shared, and may change at any time; call `replan` then.
function motor.new(options, faults)
  local start = options.start or 0
  return setmetatable({
    sign = options.sign or 1,
    backlash = options.backlash or 0,
    sag = options.sag or 0,
    faults = faults,
    goal = start,
    holding = true,
    goals = 0,
    lowest = start,
    highest = start,
    legs = { { time = -math.huge, from = start, to = start, speed = 1, load = start } },
  }, Motor)
end

local function angle_on(leg, time)
  local covered = math.min(math.abs(leg.to - leg.from), leg.speed * (time - leg.time))
  return leg.from + (leg.to > leg.from and covered or -covered)
end

function Motor:leg_at(time)
  local index = #self.legs
  while index > 1 and self.legs[index].time > time do
    index = index - 1
  end
  return self.legs[index]
end

--- Where the far side of the gear is: the motor drags it along once the play is taken up.
function Motor:load(time)
  local leg = self:leg_at(time)
  local angle = angle_on(leg, time)
  return math.max(angle - self.backlash / 2, math.min(angle + self.backlash / 2, leg.load))
end

function Motor:turn_to(angle)
  local time = now()
  local from = angle_on(self.legs[#self.legs], time)
  local to = self.faults.jam and from or angle or from
  table.insert(self.legs, { time = time, from = from, to = to, speed = self.speed or FLAT_OUT, load = self:load(time) })
  while self.legs[2].time < time - MEMORY_S do
    table.remove(self.legs, 1)
  end
  self.lowest, self.highest = math.min(self.lowest, from), math.max(self.highest, from)
end

function Motor:go(angle, speed)
  self.goal, self.speed, self.goals = angle, speed, self.goals + 1
  self:replan()
end

function Motor:replan()
  self:turn_to(self.holding and self.goal - (self.goals > 0 and self.sag or 0) or nil)
end

function Motor:halt()
  self:turn_to(nil)
  self.goal = self.legs[#self.legs].to
end

--- What an encoder on the motor reads.
function Motor:angle()
  local time = now()
  local hunt = self.faults.restless and HUNT_DEG * math.sin(2 * math.pi * HUNT_HZ * time) or 0
  return angle_on(self.legs[#self.legs], time) + hunt
end

function Motor:moving()
  local leg = self.legs[#self.legs]
  return self.faults.restless or leg.speed * (now() - leg.time) < math.abs(leg.to - leg.from)
end

function Motor:camera_angle(time)
  return self.sign * self:load(time or now())
end

function Motor:state()
  local angle = self:angle()
  return {
    angle = angle,
    goal = self.goal,
    speed = self.speed,
    moving = self:moving(),
    holding = self.holding,
    goals = self.goals,
    lowest = math.min(self.lowest, angle),
    highest = math.max(self.highest, angle),
  }
end

return motor
