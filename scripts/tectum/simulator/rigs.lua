--- Simulated rigs on which to judge a learner. Each is the keys of a camera and the keys of a head.
local base = require("tectum.core.base")
local tables = require("tectum.tables")
local rigs = {}

local STREAM = 0x51f0

--- Any camera, bolted any way up onto any head, and otherwise clean. The head really reaches +-60 and +-30 degrees.
---@param seed integer
---@return table camera
---@return table head
function rigs.random(seed)
  local random = base.generator(seed, STREAM)
  local camera = { "sim", faults = false, seed = seed, exposure_drift = 0.15 }
  camera.fov = random(35, 70)
  camera.roll = random(-180, 180)
  camera.mirror = random() < 0.5
  camera.distortion = random(-0.15, 0.1)

  local head = { "sim", faults = false, seed = seed, gain = {} }
  for _, axis in ipairs { { name = "pan", reach = 60 }, { name = "tilt", reach = 30 } } do
    local gain = 2 ^ random(-1, 1)
    head[axis.name] = { min = -axis.reach / gain, max = axis.reach / gain }
    head.gain[axis.name] = random() < 0.5 and -gain or gain
  end
  return camera, head
end

--- The same rig with coarse, loose motors, parallax, a noisy sensor behind a wavy lens, and passers-by.
---@param seed integer
---@return table camera
---@return table head
function rigs.realistic(seed)
  local camera, head = rigs.random(seed)
  return tables.merge(camera, { offset = 0.05, noise = 4, waviness = 1, movers = 0.19 }),
    tables.merge(head, { step = 0.09, jitter = 0.05, backlash = 0.3 })
end

return rigs
