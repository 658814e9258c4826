--- Table 1 of Ude et al.: the share of fixations on a target, as the top-down influence rises.
---
---     tectum run experiments/search/table1.lua -- VIDEO BOXES.csv
local T = require("tectum")
local verdict = require("verdict")

local LAMBDAS = { 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1 }
local PAPER = { 0.37, 0.48, 0.57, 0.58, 0.7, 0.84, 0.93, 1 }

local video, boxes = assert(arg[1], "give a video"), assert(arg[2], "give its table of boxes")
local target = T.target(T.image(video, { frame = 0 }), require("tectum.truth").new(boxes):box(0))

local function share_on_target(lambda, guidance)
  local g = T.gaze {
    camera = video,
    truth = boxes,
    channels = { "intensity", "color" }, -- As in the paper.
    target = target,
    topdown = lambda,
    guidance = guidance,
  }
  return g:run():mean("hit") or 0
end

local gate, learned = {}, {}
print("lambda  paper  featuregate  learned")
for row, lambda in ipairs(LAMBDAS) do
  gate[lambda], learned[lambda] = share_on_target(lambda, "featuregate"), share_on_target(lambda, "learned")
  print(("%6.2f  %5.2f  %11.2f  %7.2f"):format(lambda, PAPER[row], gate[lambda], learned[lambda]))
end

verdict.at_least("FeatureGate: rise from lambda = 0 to 0.5", gate[0.5] - gate[0], 0.05)
verdict.at_least("FeatureGate: share at lambda = 1", gate[1], 0.9)
verdict.at_least("learned: share at lambda = 0.2", learned[0.2], 0.9)
local all_channels = T.gaze { camera = video, truth = boxes, target = target, topdown = 0.2 }:run()
verdict.at_least("learned: the same with every channel", all_channels:mean("hit"), 0.9)
verdict.conclude()
