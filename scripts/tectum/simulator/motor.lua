--- A motor's motion: a list of phases of constant acceleration, the last of which is rest.
local motor = {}

---@alias tectum.SimMotion { time: number, angle: number, speed: number, acceleration: number }[]

---@param angle number
---@param time number
---@return tectum.SimMotion
function motor.resting(angle, time)
  return { { time = time, angle = angle, speed = 0, acceleration = 0 } }
end

---@param motion tectum.SimMotion
---@param time number
---@return number angle
---@return number speed
function motor.state(motion, time)
  local current = #motion
  while current > 1 and motion[current].time > time do
    current = current - 1
  end
  local phase = motion[current]
  local elapsed = math.max(0, time - phase.time)
  local speed = phase.speed + phase.acceleration * elapsed
  return phase.angle + (phase.speed + speed) / 2 * elapsed, speed
end

--- Where the motor would come to rest if it braked from `time` on.
---@param motion tectum.SimMotion
---@param time number
---@param acceleration number
---@return number
function motor.stopping_angle(motion, time, acceleration)
  local angle, speed = motor.state(motion, time)
  return angle + speed * math.abs(speed) / (2 * acceleration)
end

--- When the motor stops going the wrong way. It turns round at most once, in its first phase.
---@param motion tectum.SimMotion
---@return number
function motor.reversal(motion)
  local first = motion[1]
  return first.speed * first.acceleration < 0 and first.time - first.speed / first.acceleration or first.time
end

--- The quickest way to a target from the motor's state at `time`: speed up, cruise, brake.
---@param motion tectum.SimMotion
---@param time number
---@param target number
---@param most { speed: number, acceleration: number }
---@return tectum.SimMotion
function motor.plan(motion, time, target, most)
  local angle, speed = motor.state(motion, time)
  local limit = most.acceleration
  local sign = target >= motor.stopping_angle(motion, time, limit) and 1 or -1
  local unbounded = math.sqrt(math.max(0, limit * sign * (target - angle) + speed * speed / 2))
  local peak = math.min(most.speed, unbounded)
  local cruise = peak < unbounded and (unbounded * unbounded - peak * peak) / (limit * peak) or 0

  local phases = {}
  for _, leg in ipairs { { (peak - sign * speed) / limit, sign }, { cruise, 0 }, { peak / limit, -sign } } do
    table.insert(phases, { time = time, angle = angle, speed = speed, acceleration = leg[2] * limit })
    time = time + math.max(0, leg[1])
    angle, speed = motor.state(phases, time)
  end
  table.insert(phases, motor.resting(target, time)[1])
  return phases
end

return motor
