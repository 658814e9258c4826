--- The search policy, with a cold learner. A salient thing is boxed in one view. The head then starts far from it,
--- in the same scene and in another, where the thing is absent.
---
---     tectum run experiments/search/simulator.lua -- SEEDS PANORAMA...
local T = require("tectum")
local generator = require("tectum.core.base").generator
local results = require("tectum.results")
local view = require("tectum.view")

local INNER = { x = 70, y = 60, width = 208, height = 136 } -- Of the view: where the thing is chosen.
local NEAR_PX = 16

local seeds, scenes = assert(tonumber(arg[1]), "give the number of seeds"), { "room" }
for position = 2, math.max(2, #arg) do
  scenes[position] = assert(arg[position], "give at least one panorama")
end

local function gaze_in(scene, seed)
  return T.gaze { camera = { "sim", scene = scene, stereo = false, movers = false }, head = "sim", seed = seed }
end

--- Moves the head by hand, so that the learner sees nothing of it.
local function place(g, pose)
  g.head:move(pose)
  g.head:wait()
  g:wait(0.2)
  return g
end

local function search(g, target)
  local start_s = g:status().seconds
  g:set { target = target, policy = "search" }:run { seconds = 120 }
  return assert(g:status().search, "the search did not end"), g:status().seconds - start_s
end

--- Whether the reported direction brings the thing to the fovea; or, beyond the limits, as near as can be.
local function points_at(g, finding, thing, seen_in)
  g:look { pan = finding.pan, tilt = finding.tilt }
  local reported = view.locate(g.learner, finding, g:frame().pose, g.size)
  return reported ~= nil and view.distance(reported, g.camera:transfer(thing, seen_in, g:frame().source)) <= NEAR_PX
end

local function trial(scene, other_scene, seed)
  local random = generator(seed)
  local side = random() < 0.5 and -1 or 1
  local g = gaze_in(scene, seed)
  local cue = place(g, { pan = side * random(10, 50), tilt = random(-22, 22) }):frame()
  local peak, size = assert(T.saliency(cue.image):crop(INNER):peak()), random(24, 60)
  local thing = { x = INNER.x + peak.x, y = INNER.y + peak.y }
  local target = T.target(cue.image, { x = thing.x - size / 2, y = thing.y - size / 2, width = size, height = size })

  local start = { pan = cue.pose.pan - side * random(50, 65), tilt = random(-25, 25) }
  local finding, seconds = search(place(g, start), target)
  local nothing, whole_seconds = search(place(gaze_in(other_scene, seed), start), target)
  return {
    found = finding.found and points_at(g, finding, thing, cue.source),
    absent = not nothing.found,
    match = finding.match,
    false_match = nothing.match,
    seconds = seconds,
    whole_seconds = whole_seconds,
  }
end

local rows = {}
for position, scene in ipairs(scenes) do
  for seed = 1, seeds do
    local other_scene = scenes[(position + seed % (#scenes - 1)) % #scenes + 1]
    rows[#rows + 1] = trial(scene, other_scene, 1000 * position + seed)
  end
end
local trials = results.new(rows)

for _, column in ipairs({ "match", "false_match", "seconds", "whole_seconds" }) do
  print(("median %-14s %6.2f"):format(column, trials:median(column)))
end
T.expect(("share found, of %d"):format(#rows), trials:mean("found"), ">=", 0.9)
T.expect("share of absent ones reported absent", trials:mean("absent"), ">=", 0.9)
