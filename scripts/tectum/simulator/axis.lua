--- One axis of the simulated head: a motor with its encoder, and the imperfect gear between it and the camera.
--- It remembers its recent past, which a camera with latency shows.
local motor = require("tectum.simulator.motor")
local tables = require("tectum.tables")
local axis = {}

local MEMORY_S = 2 -- Longer than any latency and exposure.
local RING_HZ, RING_DECAY_S, RING_S = 12, 0.05, 0.25 -- Three whole swings, so that the end is no jump.
local FULL_RING_DEGREES = 10 -- Shorter moves ring in proportion.

---@class tectum.SimGear
---@field gain number
---@field backlash number
---@field offset number

--- The time from one command or change of gear to the next.
---@class tectum.SimSpan: tectum.SimGear
---@field time number
---@field motion tectum.SimMotion
---@field zero number The gear's output is at zero + gain * the motor's angle.
---@field load number Where the camera is at `time`, within the play around that.
---@field slips number[] The jitter at the motion's start and at its end.

---@class tectum.SimAxis
---@field package range { min: number, max: number }
---@field package settings table
---@field package spans tectum.SimSpan[]
---@field package rings { time: number, amplitude: number }[]
local Axis = {}
Axis.__index = Axis

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

--- Where a load ends up once the gear has turned one way until `time`.
---@param span tectum.SimSpan
---@param load number
---@param time number
---@return number
local function drag(span, load, time)
  local output = span.zero + span.gain * motor.state(span.motion, time)
  return clamp(load, output - span.backlash / 2, output + span.backlash / 2)
end

---@param span tectum.SimSpan
---@param time number
---@return number
local function load_at(span, time)
  return drag(span, drag(span, span.load, math.min(time, math.max(span.time, motor.reversal(span.motion)))), time)
end

---@param span tectum.SimSpan
---@param time number
---@return number
local function slip_at(span, time)
  local start, arrival = span.motion[1].time, span.motion[#span.motion].time
  if time >= arrival then
    return span.slips[2]
  end
  return span.slips[1] + (span.slips[2] - span.slips[1]) * math.max(0, time - start) / math.max(1e-9, arrival - start)
end

--- Adds an event to a history, in place of those that have not begun before it, and forgets the distant past.
---@param history { time: number }[]
---@param now number
---@param event { time: number }
local function record(history, now, event)
  while history[2] and history[#history].time >= now do
    history[#history] = nil
  end
  history[#history + 1] = event
  while history[2] and history[2].time < now - MEMORY_S do
    table.remove(history, 1)
  end
end

---@param range { min: number, max: number }
---@param settings table The head's.
---@param gear tectum.SimGear
---@return tectum.SimAxis
function axis.new(range, settings, gear)
  local self = setmetatable({ range = tables.merge(range), settings = settings }, Axis)
  local angle = self:nearest_step(0)
  local start = { time = 0, motion = motor.resting(angle, 0), zero = 0, load = gear.gain * angle, slips = { 0, 0 } }
  self.spans, self.rings = { tables.merge(gear, start) }, { { time = -math.huge, amplitude = 0 } }
  return self
end

--- The nearest angle at which the motor can rest.
---@package
---@param angle number
---@return number
function Axis:nearest_step(angle)
  local step = self.settings.step
  if step and step > 1e-9 then
    angle = math.floor(angle / step + 0.5) / (1 / step) -- Dividing keeps decimal steps decimal.
  end
  return clamp(angle, self.range.min, self.range.max) + 0.0
end

---@package
---@return tectum.SimSpan
function Axis:current()
  return self.spans[#self.spans]
end

---@package
---@param now number
---@param changes table
function Axis:begin_span(now, changes)
  local span = self:current()
  record(self.spans, now, tables.merge(span, changes, { time = now, load = load_at(span, now) }))
end

--- Changes the settings. A new gain takes over from where the gear is.
---@param now number
---@param settings table
---@param gear tectum.SimGear
function Axis:refit(now, settings, gear)
  local span = self:current()
  self.settings = settings
  self:begin_span(
    now,
    tables.merge(gear, { zero = span.zero + (span.gain - gear.gain) * motor.state(span.motion, now) })
  )
end

---@param now number
---@param target number
---@param slip number How far from the target the camera will really end.
function Axis:drive(now, target, slip)
  local span = self:current()
  target = self:nearest_step(target)
  if target == span.motion[#span.motion].angle then
    return
  end
  local motion = motor.plan(span.motion, now, target, self.settings)
  self:begin_span(now, { motion = motion, slips = { slip_at(span, now), slip } })
  local strength = clamp(span.gain * (target - motion[1].angle) / FULL_RING_DEGREES, -1, 1)
  local ring = { time = self:arrival(), amplitude = strength * (self.settings.ringing or 0) }
  record(self.rings, now + 1e-9, ring) -- A move that arrives just now does ring.
end

---@param now number
function Axis:stop(now)
  local span = self:current()
  self:drive(now, motor.stopping_angle(span.motion, now, self.settings.acceleration), span.slips[2])
end

---@return number
function Axis:arrival()
  local motion = self:current().motion
  return motion[#motion].time
end

---@param now number
---@return number
function Axis:encoder(now)
  return self:nearest_step((motor.state(self:current().motion, now)))
end

---@package
---@param time number
---@return number
function Axis:ringing(time)
  local sum = 0
  for i = #self.rings, 1, -1 do
    local age = time - self.rings[i].time
    if age >= RING_S then
      break
    elseif age > 0 then
      sum = sum + self.rings[i].amplitude * math.exp(-age / RING_DECAY_S) * math.sin(2 * math.pi * RING_HZ * age)
    end
  end
  return sum
end

--- Where the camera really points.
---@param time number
---@return number
function Axis:real(time)
  local index = #self.spans
  while index > 1 and self.spans[index].time > time do
    index = index - 1
  end
  local span = self.spans[index]
  return load_at(span, time) + span.offset + slip_at(span, time) + self:ringing(time)
end

--- Without steps, play, jitter or ringing, the real angle is gain * reported + offset.
---@return number gain
---@return number offset
function Axis:calibration()
  local span = self:current()
  return span.gain, span.zero + span.offset
end

return axis
