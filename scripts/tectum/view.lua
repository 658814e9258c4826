--- Relates pixels to head directions the only way a robot can: through its learner's `aim`.
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local view = {}

---@class tectum.Size
---@field width integer
---@field height integer

---@class tectum.Pose
---@field pan number Degrees, right positive.
---@field tilt number Degrees, up positive.

--- A copy of a pose that came from a script, a driver or a learner.
---@param pose any
---@param what string
---@return tectum.Pose
function view.checked_pose(pose, what)
  if type(pose) ~= "table" then
    errors.usage("%s must be { pan = , tilt = }, not %s", what, errors.describe(pose))
  end
  for _, axis in ipairs({ "pan", "tilt" }) do
    if not settings.is_finite(pose[axis]) then
      errors.usage("%s: %s must be a finite number of degrees, not %s", what, axis, errors.describe(pose[axis]))
    end
  end
  return { pan = pose.pan, tilt = pose.tilt }
end

---@param size tectum.Size
---@return tectum.Point
function view.fovea(size)
  return { x = (size.width - 1) / 2, y = (size.height - 1) / 2 }
end

---@param a tectum.Point
---@param b tectum.Point
---@return number
function view.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

--- The same place in a picture of another size.
---@param point tectum.Point
---@param from tectum.Size
---@param to tectum.Size
---@return tectum.Point
function view.rescale(point, from, to)
  return { x = (point.x + 0.5) * to.width / from.width - 0.5, y = (point.y + 0.5) * to.height / from.height - 0.5 }
end

--- The whole pixels of a box that lie in an image; nil if there are none.
---@param box tectum.Box
---@param size tectum.Size
---@return tectum.Box?
function view.clip(box, size)
  local left, right = math.max(0, math.floor(box.x + 0.5)), math.min(size.width, math.floor(box.x + box.width + 0.5))
  local top, bottom = math.max(0, math.floor(box.y + 0.5)), math.min(size.height, math.floor(box.y + box.height + 0.5))
  return left < right and top < bottom and { x = left, y = top, width = right - left, height = bottom - top } or nil
end

--- Whether a point is in the image, or outside by no more than the image's own size.
---@param size tectum.Size
---@param point any
---@return boolean
function view.is_near(size, point)
  return settings.is_finite(point.x)
    and settings.is_finite(point.y)
    and math.abs(point.x - size.width / 2) <= 1.5 * size.width
    and math.abs(point.y - size.height / 2) <= 1.5 * size.height
end

--- The larger of the two axes' differences, in degrees.
---@param a tectum.Pose
---@param b tectum.Pose
---@return number
function view.turn(a, b)
  return math.max(math.abs(a.pan - b.pan), math.abs(a.tilt - b.tilt))
end

--- The pixel from which `aim` would give `direction`, by Newton's method. Beyond the image, the answer is
--- extrapolated from the edge. Nil if the learner's map is flat there.
---@param learner tectum.Learner
---@param direction tectum.Pose
---@param pose tectum.Pose Where the head is.
---@param size tectum.Size
---@return tectum.Point?
function view.locate(learner, direction, pose, size)
  local fovea = view.fovea(size)
  local point = fovea
  for _ = 1, 4 do
    local at =
      { x = math.max(0, math.min(size.width - 1, point.x)), y = math.max(0, math.min(size.height - 1, point.y)) }
    -- Long steps toward the fovea stay in the image, and average over a rough map.
    local step_x = (at.x > fovea.x and -1 or 1) * size.width / 8
    local step_y = (at.y > fovea.y and -1 or 1) * size.height / 8
    local here = learner:aim(at, pose)
    local across = learner:aim({ x = at.x + step_x, y = at.y }, pose)
    local down = learner:aim({ x = at.x, y = at.y + step_y }, pose)
    local pan_x, pan_y = (across.pan - here.pan) / step_x, (down.pan - here.pan) / step_y
    local tilt_x, tilt_y = (across.tilt - here.tilt) / step_x, (down.tilt - here.tilt) / step_y
    local determinant = pan_x * tilt_y - pan_y * tilt_x
    if math.abs(determinant) < 1e-12 then
      return nil
    end
    local pan, tilt = direction.pan - here.pan, direction.tilt - here.tilt
    local last = point
    point =
      { x = at.x + (tilt_y * pan - pan_y * tilt) / determinant, y = at.y + (pan_x * tilt - tilt_x * pan) / determinant }
    if view.distance(point, last) < 0.25 or view.distance(point, fovea) > 2 * (size.width + size.height) then
      break
    end
  end
  return point
end

--- Where a thing that was at `point` from one pose appears from another.
---@param learner tectum.Learner
---@param point tectum.Point
---@param from tectum.Pose
---@param to tectum.Pose
---@param size tectum.Size
---@return tectum.Point?
function view.transfer(learner, point, from, to, size)
  if view.turn(from, to) == 0 then
    return point
  end
  return view.locate(learner, learner:aim(point, from), to, size)
end

return view
