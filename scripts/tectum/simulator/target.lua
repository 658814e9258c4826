--- The path of the pursuit target: a leaning figure of eight that starts straight ahead, at constant speed.
local target = {}

local STEP_DEGREES = 0.25

---@class tectum.SimTarget
---@field private wide number Radians to either side.
---@field private tall number
---@field private lean number
---@field private phase number
---@field private time number?
local Target = {}
Target.__index = Target

---@param random fun(low: number?, high: number?): number
---@return tectum.SimTarget
function target.new(random)
  local function either_way(low, high)
    return math.rad(random(low, high)) * (random() < 0.5 and -1 or 1)
  end
  local wide = either_way(24, 34)
  local tall = either_way(8, 12)
  return setmetatable({ wide = wide, tall = tall, lean = random(-0.2, 0.2), phase = 0 }, Target)
end

---@private
---@param phase number
---@return number pan
---@return number tilt
---@return number pace Radians on the sphere for each unit of phase.
function Target:at(phase)
  local pan, pan_rate = self.wide * math.sin(phase), self.wide * math.cos(phase)
  local tilt = self.tall * math.sin(2 * phase) + self.lean * pan
  local tilt_rate = 2 * self.tall * math.cos(2 * phase) + self.lean * pan_rate
  return pan, tilt, math.sqrt((pan_rate * math.cos(tilt)) ^ 2 + tilt_rate ^ 2)
end

--- Glides on until `time`, and returns the direction there.
---@param time number
---@param speed number Degrees a second.
---@return { pan: number, tilt: number }
function Target:glide(time, speed)
  local distance = speed * (time - (self.time or time))
  local steps = math.ceil(math.abs(distance) / STEP_DEGREES)
  for _ = 1, steps do -- The midpoint rule.
    local step = math.rad(distance / steps)
    local halfway = self.phase + step / 2 / select(3, self:at(self.phase))
    self.phase = self.phase + step / select(3, self:at(halfway))
  end
  self.time = time
  local pan, tilt = self:at(self.phase)
  return { pan = math.deg(pan), tilt = math.deg(tilt) }
end

return target
