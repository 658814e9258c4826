--- A learner on a simulated head that aims at random pixels, driven through aim and observe alone.
local T = require("tectum")
local base = require("tectum.core.base")
local heads = require("tectum.head")
local merge = require("tectum.tables").merge
local rigs = require("tectum.simulator.rigs")

local Rig = {}
Rig.__index = Rig

local noise = base.generator(7, 7)
local texels = {}
for i = 1, 256 * 128 do
  texels[i] = string.char(math.floor(noise(30, 225)))
end
--- A panorama with texture everywhere, which is far quicker to draw than the room.
local SPOTS = T.image { width = 256, height = 128, format = "gray", data = table.concat(texels) }

--- `options` may have `learner`, `kind` (of the simulator's rigs), and further `camera` and `head` keys.
function Rig.new(seed, options)
  options = options or {}
  local camera, head = rigs[options.kind or "random"](seed)
  local self = setmetatable({ head = T.head(merge(head, options.head)), random = base.generator(seed, 1) }, Rig)
  self.camera = T.camera(merge(merge(camera, { scene = SPOTS, head = self.head }), options.camera))
  self.width, self.height = self.camera.width, self.camera.height
  self.learner = T.learner {
    options.learner or "geometric",
    width = self.width,
    height = self.height,
    seed = seed,
    limits = self.head.limits,
  }
  return self
end

--- Makes a saccade without showing it to the learner. Also gives how many px from the fovea the point landed.
function Rig:look()
  local point = { x = self.random(0.1, 0.9) * self.width, y = self.random(0.1, 0.9) * self.height }
  local from, before = self.head:pose(), { self.camera:read(), self.camera:read() }
  self.head:move(heads.clamp(self.head.limits, self.learner:aim(point, from)))
  self.head:wait()
  local after = { self.camera:read(), self.camera:read() }
  local landed = self.camera:transfer(point, before[2], after[2])
  local saccade = { point = point, from = from, to = self.head:pose() }
  saccade.before, saccade.after = { before[1].image, before[2].image }, { after[1].image, after[2].image }
  return saccade, math.sqrt((landed.x - (self.width - 1) / 2) ^ 2 + (landed.y - (self.height - 1) / 2) ^ 2)
end

--- Learns from `count` saccades. Each row is a lesson, with its `true_error` and the `map_error` after it.
function Rig:run(count)
  local rows = {}
  for n = 1, count do
    local saccade, true_error = self:look()
    rows[n] = self.learner:observe(saccade)
    rows[n].true_error, rows[n].map_error = true_error, self:map_error()
  end
  return rows
end

function Rig:map_error()
  return self.camera:map_error(self.learner)
end

return Rig
