--- How fast the geometric learner calibrates a random camera, from cold and after a change, and how true it aims.
---
---     tectum run experiments/calibration/recovery.lua -- [SEEDS [PANORAMA...]]
local rigs = require("tectum.simulator.rigs")
local trials = require("trials")

-- Each is made on top of those before it.
local CHANGES = {
  { "prism: saccades to 1 px", { prism = "flip_y" } },
  { "1.3x zoom: saccades to 1 px", { ["camera.zoom"] = 1.3 } },
  { "20 degree roll: saccades to 1 px" },
  { "20% gain loss: saccades to 1 px", { ["head.gain_loss"] = 0.2 } },
}

local rows = trials.run(function(scene, seed)
  local g, row = trials.gaze(rigs.random, scene, seed), {}
  row["cold, clean: saccades to 1 px"] = trials.saccades_until(g, 1)
  row["steady, clean: landing error, px"] = g:run { saccades = 20 }:median("true_error")
  for _, change in ipairs(CHANGES) do
    g:set(change[2] or { ["camera.roll"] = g:get("camera.roll") + 20 })
    row[change[1]] = trials.saccades_until(g, 1)
  end

  g = trials.gaze(rigs.realistic, scene, seed)
  row["cold, realistic: saccades to 2 px"] = trials.saccades_until(g, 2)
  g:run { saccades = 10 }
  row["steady, realistic: landing error, px"] = g:run { saccades = 25 }:median("true_error")
  return row
end)

trials.judge(rows, "cold, clean: saccades to 1 px", { median = 5, worst = 15 })
for _, change in ipairs(CHANGES) do
  trials.judge(rows, change[1], { median = 4, worst = 12 })
end
trials.judge(rows, "cold, realistic: saccades to 2 px", { median = 10 })
trials.judge(rows, "steady, clean: landing error, px", { median = 0.25 })
trials.judge(rows, "steady, realistic: landing error, px", { median = 1.3 })
