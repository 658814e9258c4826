--- T.metrics: how well a map predicts where people looked, as the MIT/Tuebingen saliency benchmark scores it.
local core = require("tectum.core.metrics")
local errors = require("tectum.errors")
local maps = require("tectum.map")
local settings = require("tectum.settings")
local metrics = {}

local DEGREE = 0.03 -- Of the longer side, on the screens of most eye-tracking studies.

metrics.schema = settings.declare("metrics", {
  others = { type = "table", help = "Fixations on other images, scaled to this one, for the shuffled AUC." },
  sigma = {
    type = "number",
    min = 0,
    max = 1000,
    help = "The blur of the fixations for CC, KL and SIM, px: a degree of view. By default, 3% of the longer side.",
  },
})

---@class tectum.Metrics
---@field auc number
---@field shuffled_auc number? With `others`.
---@field nss number
---@field cc number
---@field kl number
---@field sim number

--- How well a map predicts fixations: auc, nss, cc, kl and sim.
---@param map tectum.Map
---@param fixations tectum.Point[]
---@param options { others: tectum.Point[]?, sigma: number? }?
---@return tectum.Metrics
function metrics.score(map, fixations, options)
  if not maps.is_map(map) then
    errors.usage("metrics: the first argument must be a map, not %s; make one with T.saliency", errors.describe(map))
  end
  local values = metrics.schema:resolve(options)
  return core.score(map, fixations, values.others, values.sigma or DEGREE * math.max(map.width, map.height))
end

return metrics
