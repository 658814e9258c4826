--- A small, fast target: the top-down peak must stay on it, and the winners must not lag.
---
---     tectum run experiments/search/fast.lua -- VIDEO BOXES.csv
local T = require("tectum")

local video, boxes = assert(arg[1], "give a video"), assert(arg[2], "give its table of boxes")
local truth = require("tectum.truth").new(boxes)
local target = T.target(T.image(video, { frame = 0 }), truth:box(0))

local g, frames, on_target = T.gaze { camera = video, truth = boxes, target = target, topdown = 0.75 }, 0, 0
g:on("frame", function(frame)
  local peak = g:map("topdown"):peak()
  if truth:box(frame.index) then
    frames, on_target = frames + 1, on_target + (peak and truth:hit(frame.index, peak) and 1 or 0)
  end
end)
local firings = g:run()

T.expect("share of frames with the top-down peak on the target", on_target / frames, ">=", 0.95)
local name = ("firings on the target, of %d"):format(#firings.rows)
T.expect(name, #firings:where({ hit = true }).rows, ">=", math.max(1, #firings.rows - 1))
