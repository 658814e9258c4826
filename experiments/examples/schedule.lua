--- An adaptation schedule: someone bumps the camera, the lens is zoomed, and then the motors slowly wear.
local T = require("tectum")

local results = T.sweep({ seed = T.range(3) }, function(p)
  return T.gaze {
    seed = p.seed,
    schedule = {
      { saccades = 12, ["camera.roll"] = 15 },
      { saccades = 24, ["camera.zoom"] = 1.3 },
      { saccades = 36, over = 6, ["head.gain_loss"] = 0.1 },
    },
  }:run { saccades = 60 }
end)

results:plot { x = "n", y = "true_error", log = true, file = "schedule.png" }
T.expect("it readapts", results:where { n = T.range(53, 60) }:trials("true_error"), "<", 3)
