--- Rodemann et al., section 4: after about 1000 saccades, the error is about 10 px.
---
---     tectum run experiments/papers/rodemann_accuracy.lua -- [PANORAMA...]
local T = require("tectum")
local setup = require("rodemann_setup")

local results = T.sweep({ scene = setup.scenes, seed = T.range(2) }, function(p)
  return setup.gaze(p, "rodemann"):run { saccades = 1000 }
end)

results:plot { x = "n", y = "true_error", log = true, file = "accuracy.pdf" }
T.expect("saccades 900-1000 land within 10 px", results:where { n = T.range(900, 1000) }:trials("true_error"), "<", 10)
