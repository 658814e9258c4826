--- A learner written in Lua: one gain for each axis, corrected by where the target landed.
local T = require("tectum")

local WIDTH, HEIGHT, PATCH = 348, 256, 32
local FOVEA = { x = (WIDTH - 1) / 2, y = (HEIGHT - 1) / 2 }
local learner = { pan = 0.05, tilt = -0.05 } -- Degrees for each px, about a third of the truth.

---@param point tectum.Point
---@param pose tectum.Pose
---@return tectum.Pose
function learner:aim(point, pose)
  return { pan = pose.pan + self.pan * (point.x - FOVEA.x), tilt = pose.tilt + self.tilt * (point.y - FOVEA.y) }
end

---@param saccade tectum.Observation
---@return table
function learner:observe(saccade)
  -- Where was the patch that is now in the fovea?
  local box = { x = (WIDTH - PATCH) / 2, y = (HEIGHT - PATCH) / 2, width = PATCH, height = PATCH }
  local match = T.correlate(saccade.before[2], saccade.after[1]:crop(box), { method = "zncc" }):peak()
  if not match or match.value < 0.9 then
    return { learned = false, reason = "no match" }
  end
  for axis, moved_px in pairs { pan = match.x - box.x, tilt = match.y - box.y } do
    if math.abs(moved_px) > 10 then
      self[axis] = self[axis] + 0.5 * ((saccade.to[axis] - saccade.from[axis]) / moved_px - self[axis])
    end
  end
  return { learned = true, confidence = match.value }
end

local results = T.gaze { learner = learner }:run { saccades = 30 }
print(results)
T.expect("it learns to aim", results:where { n = T.range(6, 30) }:median("true_error"), "<", 20)
