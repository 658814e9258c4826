--- A trained map must come to no harm from views that teach nothing, or that lie.
---
---     tectum run experiments/calibration/adversity.lua -- [SEEDS [PANORAMA...]]
local T = require("tectum")
local rigs = require("tectum.simulator.rigs")
local trials = require("trials")

local TRAINING, EXPOSURE = 25, 12 -- Saccades.

---@param row string One row of a gray panorama.
---@return tectum.Image
local function wall(row)
  return T.image { width = #row, height = #row / 2, format = "gray", data = row:rep(#row / 2) }
end

local BLANK, STRIPES = wall(("\140"):rep(64)), wall((("\60"):rep(6) .. ("\200"):rep(6)):rep(100))
local VIEWS = {
  { "blank wall", { scene = BLANK } },
  { "darkness", { light = 0.01 } },
  { "stripes", { scene = STRIPES } },
  { "70% movers", { movers = 0.7 } },
  { "70% coherent movers", { movers = 0.7, coherent = true } },
  { "coherent movers, blank wall", { scene = BLANK, movers = 0.7, coherent = true } },
}

local rows = trials.run(function(scene, seed)
  local g, row = trials.gaze(rigs.random, scene, seed), {}
  g:run { saccades = TRAINING }
  local trained = trials.map_error(g)
  for _, view in ipairs(VIEWS) do
    g:set { camera = { scene = scene, light = 1, movers = false, coherent = false } }:set { camera = view[2] }
    local highest = 0
    for _ = 1, EXPOSURE do
      g:run { saccades = 1 }
      highest = math.max(highest, trials.map_error(g))
    end
    row[view[1] .. ": rise, px"] = highest - trained
  end
  return row
end)

for _, view in ipairs(VIEWS) do
  trials.judge(rows, view[1] .. ": rise, px", { worst = 1 })
end
