--- Ude et al., Table 1 and Fig. 4: the share of fixations on a target, as the top-down influence rises.
--- The target is learned from the first frame. Without arguments it is a disc that drifts through the simulator's room.
---
---     tectum run experiments/papers/ude_topdown.lua -- [VIDEO BOXES.csv]
local T = require("tectum")

local video, boxes = arg[1], arg[2]
assert(not video or boxes, "a video needs its table of boxes")
local SIMULATOR = { "sim", stereo = false, faults = false, target = { speed = 0.5, size = 3 } }

---@param camera tectum.Camera
---@param frame tectum.Frame
---@return table
local function disc_in(camera, frame)
  local objects = camera:objects(frame)
  return objects[#objects]
end

---@return tectum.Target
local function first_sight()
  if video then
    return T.target(T.image(video, { frame = 0 }), require("tectum.truth").new(boxes):box(0))
  end
  local camera = T.camera(SIMULATOR)
  local frame = assert(camera:read())
  return T.target(frame.image, disc_in(camera, frame).box)
end

local axes = { guidance = { "featuregate", "learned" }, topdown = { 0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1 } }
local results = T.sweep(axes, function(p)
  local g = T.gaze {
    camera = video or SIMULATOR,
    truth = boxes,
    channels = { "intensity", "color" }, -- As in the paper.
    target = first_sight(),
    topdown = p.topdown,
    guidance = p.guidance,
  }
  if not video then
    g:on("saccade", function(row)
      local disc = disc_in(g.camera, g:frame().source)
      row.hit = require("tectum.view").distance(row, disc) <= disc.box.width / 2 + 8
    end)
  end
  return g:run { seconds = 30 }
end)

results:plot {
  x = "topdown",
  y = "hit",
  by = "guidance",
  ylabel = "Share of fixations on the target",
  file = "topdown.pdf",
}
local table1 = results:summary { "hit", by = { "guidance", "topdown" } }
print(table1)
table1:save("topdown.md")

local function share(guidance, topdown)
  return (results:where { guidance = guidance, topdown = topdown }:mean("hit"))
end
T.expect("FeatureGate: the share rises with lambda", share("featuregate", 0.5) - share("featuregate", 0), ">", 0.05)
T.expect("FeatureGate: at lambda = 1", share("featuregate", 1), ">=", 0.9)
T.expect("learned guidance: at lambda = 0.2", share("learned", 0.2), ">=", 0.9)
