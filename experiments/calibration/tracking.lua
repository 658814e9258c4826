--- Smooth pursuit of a target at 10 degrees a second, and glances with two eyes. Both start uncalibrated.
---
---     tectum run experiments/calibration/tracking.lua -- [SEEDS [PANORAMA...]]
local rigs = require("tectum.simulator.rigs")
local trials = require("trials")
local view = require("tectum.view")

local CATCHING_S, FOLLOWING_S = 4, 8

--- The target's distance from the fovea in each frame, smallest first.
---@param scene string
---@param seed integer
---@return number[]
local function pursuit_errors(scene, seed)
  local g, errors = trials.gaze(rigs.random, scene, seed, { camera = { movers = false } }), {}
  g:run { saccades = 12 }
  g:look { pan = 0, tilt = 0 }
  g:set { policy = "pursue", camera = { target = { speed = 10 } } }:run { seconds = CATCHING_S }
  g:on("frame", function(frame)
    local objects = g.camera:objects(frame.source)
    errors[#errors + 1] = view.distance(objects[#objects], view.fovea(frame.image))
  end)
  g:run { seconds = FOLLOWING_S }
  table.sort(errors)
  return errors
end

local rows = trials.run(function(scene, seed)
  local errors = pursuit_errors(scene, seed)
  -- An optical center off the axes gives a photograph depth, and so disparities.
  local settings = { camera = { offset = 0.02, movers = false }, right_head = select(2, rigs.random(seed)) }
  local g = trials.gaze(rigs.random, scene, seed, settings)
  g:set { policy = { "glance", dwell = 0 } }:run { saccades = 20 }
  local glances = g:run { saccades = 30 }
  return {
    ["pursuit: median error, px"] = errors[math.ceil(#errors / 2)],
    ["pursuit: 95th percentile, px"] = errors[math.ceil(0.95 * #errors)],
    ["glance: left eye, px"] = glances:median("true_error"),
    ["glance: right eye, px"] = glances:median("right_true_error"),
  }
end)

trials.judge(rows, "pursuit: median error, px", { worst = 10 })
trials.judge(rows, "pursuit: 95th percentile, px", { median = 10 })
trials.judge(rows, "glance: left eye, px", { worst = 3 })
trials.judge(rows, "glance: right eye, px", { median = 3 }) -- A blank wall shows no disparity.
