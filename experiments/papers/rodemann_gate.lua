--- Rodemann et al., Fig. 4: with things moving about, the motion gate keeps a trained map from harm.
---
---     tectum run experiments/papers/rodemann_gate.lua -- [PANORAMA...]
local T = require("tectum")
local setup = require("rodemann_setup")

local CONDITIONS = { frozen = { learn = false }, gate = {}, ["no gate"] = { ["learner.gate"] = false } }
local MOVERS_HALF_THE_TIME = {
  { saccades = 150, every = 20, ["camera.movers"] = 0.3 },
  { saccades = 160, every = 20, ["camera.movers"] = false },
}

local axes = { condition = { "frozen", "gate", "no gate" }, scene = setup.scenes, seed = T.range(3) }
local results = T.sweep(axes, function(p)
  local g = setup.gaze(p, "rodemann", MOVERS_HALF_THE_TIME)
  g:run { saccades = 150 }
  -- Our own check of each match also rejects what movers spoil. Without it, the gate stands alone.
  g:set { ["learner.verify"] = false }:set(CONDITIONS[p.condition])
  return g:run { saccades = 150 }:where { n = T.range(200, 300) }
end)

results:plot { kind = "bar", x = "condition", y = "true_error", file = "gate.pdf" }
local function relative_error(condition)
  return results:where { condition = condition }:median("true_error")
    / results:where { condition = "frozen" }:median("true_error")
end
T.expect("with the gate, the error stays near the frozen map's", relative_error("gate"), "<", 1.25)
T.expect("without it, it does not", relative_error("no gate"), ">", 1.25)
