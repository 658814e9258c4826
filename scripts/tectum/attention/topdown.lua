--- What a script wants, mixed into what stands out: a target (Ude et al., section 3) and a prior.
local core = require("tectum.core.guide")
local errors = require("tectum.errors")
local prior = require("tectum.attention.prior")
local settings = require("tectum.settings")
local show = require("tectum.core.saliency").show
local tables = require("tectum.tables")
local target = require("tectum.target")
local view = require("tectum.view")
local topdown = {}

topdown.PRESENT = 0.45 -- The match from which a target counts as being there.

-- Learned guidance also damps what is unlike the target: by up to this share, from this lambda on.
local GATE_DEPTH, GATE_FULL_AT = 0.75, 0.2

topdown.schemas = {
  learned = settings.declare("guidance learned", {}),
  featuregate = settings.declare("guidance featuregate", {
    alpha = { type = "number", min = 0, max = 1e3, default = 0, help = "The weight of distinctiveness (Eq. 10)." },
    beta = { type = "number", min = 0, max = 1e3, default = 1, help = "The weight of top-down inhibition (Eq. 10)." },
  }),
}

---@param guidance any A name, or { name, key = value }.
---@return { method: string, alpha: number?, beta: number? }
local function method_of(guidance)
  local name, keys = settings.variant("guidance", guidance, tables.keys(topdown.schemas))
  return tables.merge(topdown.schemas[name]:resolve(keys), { method = name })
end

---@type table<string, tectum.Setting>
topdown.fields = {
  target = {
    type = "any",
    off = true,
    live = true,
    check = function(value)
      return target.new(value)
    end,
    help = "What to look for: made by T.target, or anything that it takes, such as '#c8641e' or a saved one's path.",
  },
  topdown = {
    type = "number",
    min = 0,
    max = 1,
    default = 0.5,
    origin = "paper",
    live = true,
    help = "Lambda: the share of saliency that comes from the target, if there is one.",
  },
  guidance = {
    type = "any",
    default = "learned",
    live = true,
    check = function(value)
      method_of(value)
      return type(value) == "table" and tables.merge(value) or value
    end,
    help = "How the target is looked for: 'learned', or the paper's { 'featuregate', alpha = , beta = }.",
  },
  dense = {
    type = "boolean",
    default = false,
    live = true,
    help = "In place of `guidance`, damps saliency by FeatureGate's inhibition everywhere (Eq. 8).",
  },
  prior = {
    type = "any",
    off = true,
    live = true,
    check = prior.check,
    help = "Multiplies saliency, and masks where it is 0: a map, or { pan = { min, max }, tilt, inside, outside }.",
  },
}

---@class tectum.Sighting: tectum.Point
---@field match number From 0 to 1, which is the example itself.
---@field box tectum.Box

---@class tectum.Topdown
---@field flipped string? The axes of the latest prism. The target may have been learned with or without it.
---@field private size tectum.Size
---@field private settings table
---@field private learner tectum.Learner?
---@field private prior tectum.Prior?
---@field private guide any
---@field private samples tectum.Size Of the guide's map.
---@field private method string
---@field private image tectum.Image The latest.
---@field private pose tectum.Pose?
---@field private made_for table The settings that the guide was made for.
local Topdown = {}
Topdown.__index = Topdown

---@param size tectum.Size
---@param values table The live settings.
---@param learner tectum.Learner?
---@return tectum.Topdown
function topdown.new(size, values, learner)
  return setmetatable({ size = size, settings = values, learner = learner, made_for = {} }, Topdown)
end

---@private
---@return boolean changed
function Topdown:follow_settings()
  local values, old, old_prior = self.settings, self.made_for, self.prior
  local is_same_way = values.guidance == old.guidance and values.dense == old.dense and self.flipped == old.flipped
  if values.target ~= old.target or not is_same_way then
    local how = values.dense and { method = "dense" } or method_of(values.guidance)
    local examples = values.target and target.either_way_up(values.target.examples, self.flipped)
    self.guide = examples and core.new(self.size.width, self.size.height, examples, how)
    self.samples, self.method = self.guide and self.guide:map(), how.method
    self.made_for = { target = values.target, guidance = values.guidance, dense = values.dense, flipped = self.flipped }
  end
  if not (self.prior and self.prior.given == values.prior) then
    self.prior = values.prior and prior.new(values.prior, self.size, self.learner) or nil
  end
  return self.made_for ~= old or self.prior ~= old_prior
end

--- Takes the next frame.
---@param image tectum.Image
---@param elapsed_s number
---@param pose tectum.Pose?
---@param stage tectum.Stage? One that has just taken it.
function Topdown:update(image, elapsed_s, pose, stage)
  self:follow_settings()
  self.image, self.pose = image, pose
  if self.prior then
    self.prior:turn_to(pose)
  end
  if self.guide then
    self.guide:update(image, elapsed_s, stage and stage.core, self.prior and self.prior:mask(self.samples))
  end
end

--- Looks at the latest frame again if the target, the guidance or the prior has been changed since.
function Topdown:catch_up()
  if self:follow_settings() then
    self:update(self.image, 0, self.pose)
  end
end

--- Forgets the previous frames.
function Topdown:forget()
  if self.guide then
    self.guide:forget()
  end
  if self.prior then
    self.prior:forget()
  end
end

--- The top-down map, at the image's size.
---@return tectum.Map
function Topdown:map()
  if not self.guide then
    errors.usage("attention: there is no topdown map without a target; set one")
  end
  return show(self.guide:map(), self.size.width, self.size.height)
end

---@private
---@param bottom_up tectum.Map
---@param wanted tectum.Map? The top-down map, of the same size.
---@param factors tectum.Map? The prior's.
---@return tectum.Map saliency
---@return tectum.Map? guided Its top-down part.
function Topdown:mix(bottom_up, wanted, factors)
  local lambda, mixed, guided = self.settings.topdown, bottom_up, nil
  if wanted and self.method == "dense" then
    mixed = bottom_up * (wanted * lambda + (1 - lambda))
  elseif wanted then
    local depth = self.method == "learned" and GATE_DEPTH * math.min(1, lambda / GATE_FULL_AT) or 0
    local gate = (wanted - select(2, wanted:range())) * depth + 1
    guided = wanted * lambda
    mixed = bottom_up * gate * (1 - lambda) + guided
  end
  if factors then
    return mixed * factors, guided and guided * factors
  end
  return mixed, guided
end

--- Saliency for the network, from the bottom-up cells.
---@param cells tectum.Map
---@return tectum.Map saliency
---@return tectum.Map? guided Its top-down part.
function Topdown:mix_cells(cells)
  local wanted = self.guide and self.guide:cells(cells.width, cells.height)
  return self:mix(cells, wanted, self.prior and self.prior:map(cells))
end

--- Saliency at the image's size, from the bottom-up map.
---@param map tectum.Map
---@return tectum.Map
function Topdown:mix_map(map)
  return (self:mix(map, self.guide and self:map(), self.prior and self.prior:map(map) * self.prior:mask(map)))
end

--- Whether a point is not masked.
---@param point tectum.Point
---@return boolean
function Topdown:allows(point)
  return not self.prior or self.prior:allows(point)
end

--- The best place. It has a box if the example that matches has a size.
---@private
---@param bias tectum.Map?
---@return tectum.Sighting
function Topdown:best(bias)
  local best = self.guide:best(bias)
  local x = math.max(0, math.min(self.size.width - 1, best.x))
  local y = math.max(0, math.min(self.size.height - 1, best.y))
  local box = { x = x - (best.width - 1) / 2, y = y - (best.height - 1) / 2, width = best.width, height = best.height }
  return { x = x, y = y, match = best.match, box = view.clip(box, self.size) }
end

--- The winner of a top-down firing; nil if the target has gone. The network is slower than a fast target, so it
--- says only when to fire, and the latest frame says where.
---@param inhibition tectum.Map
---@return tectum.Winner?
function Topdown:winner(inhibition)
  local map = self.guide and self.guide:map()
  if not map or select(2, map:range()) == 0 then
    return nil
  end
  -- FeatureGate's map holds a trail of old winners, which inhibition would favor.
  local bias = 1 - inhibition:resize(map.width, map.height) * (self.method == "learned" and 0.5 or 0)
  local best = self:best(self.prior and bias * self.prior:map(map) or bias)
  return { x = best.x, y = best.y, box = best.box, channel = "topdown" }
end

--- The best match in the latest frame, if it is at least `least`.
---@param least number
---@return tectum.Sighting?
function Topdown:find(least)
  if not self.guide then
    errors.usage("find: there is no target; set one with target = T.target(image, box)")
  elseif self.method ~= "learned" then
    errors.usage("find: FeatureGate cannot tell whether a target is there; use guidance = 'learned', dense = false")
  end
  local best = self:best()
  return best.match >= least and self:allows(best) and best or nil
end

--- The guide's own map, and the target if it is present; nothing without a target.
---@return tectum.Map?
---@return tectum.Sighting?
function Topdown:inspect()
  if self.guide then
    return self.guide:map(), self.method == "learned" and self:find(topdown.PRESENT) or nil
  end
end

--- A still picture's saliency, from its bottom-up map.
---@param map tectum.Map
---@param picture tectum.Image
---@param values table
---@return tectum.Map
function topdown.of_picture(map, picture, values)
  if not (values.target or values.prior) then
    return map
  end
  local still = topdown.new(picture, values)
  still:update(picture, 0)
  return still:mix_map(map)
end

return topdown
