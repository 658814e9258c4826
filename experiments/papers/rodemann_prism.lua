--- Rodemann et al., Fig. 3: learning from a random map, behind an upside-down prism, and without it again.
---
---     tectum run experiments/papers/rodemann_prism.lua -- [PANORAMA...]
local T = require("tectum")
local setup = require("rodemann_setup")

local LEARNERS = { "rodemann", "geometric" }
local PRISM = { { saccades = 100, prism = "flip_y" }, { saccades = 150, prism = false } }

local results = T.sweep({ learner = LEARNERS, scene = setup.scenes, seed = T.range(4) }, function(p)
  return setup.gaze(p, p.learner, PRISM):run { saccades = 200 }
end)
results:plot { x = "n", y = "true_error", by = "learner", log = true, file = "prism.pdf" }

local grids = T.sweep({ learner = LEARNERS }, function(p)
  local g, rows = setup.gaze({ scene = setup.scenes[1], seed = 1 }, p.learner, PRISM), {}
  for _, saccades in ipairs { 0, 10, 100, 103, 150, 200 } do
    g:run { saccades = saccades - #g.rows }
    for _, row in ipairs(g.learner:grid()) do
      rows[#rows + 1], row.saccades = row, saccades
    end
  end
  return rows
end)

for _, learner in ipairs(LEARNERS) do
  grids
    :where { learner = learner }
    :plot { kind = "grid", by = "saccades", columns = 3, title = learner, file = learner .. "-map.pdf" }
  local function errors(first, last)
    return results:where { learner = learner, n = T.range(first, last) }:trials("true_error")
  end
  T.expect(learner .. " learns in 100 saccades", errors(80, 100), "<", 20)
  T.expect(learner .. " is thrown by the prism", errors(101, 102), ">", 20)
  T.expect(learner .. " readapts behind it", errors(140, 150), "<", 25)
  T.expect(learner .. " readapts without it", errors(190, 200), "<", 25)
end
