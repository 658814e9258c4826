--- Software prisms: they flip what the camera delivers, before anything else sees it.
local prism = {}

local AXES = { flip_x = "x", flip_y = "y", flip_xy = "xy" }
prism.names = { "flip_x", "flip_xy", "flip_y" }

---@class tectum.SeenFrame: tectum.Frame
---@field source tectum.Frame As the camera gave it.
---@field prism string|false?
---@field flipped string? The axes that the prism flips.
---@field pose tectum.Pose? As the head reported it at about the time of the exposure.
---@field lag number? About how long before `time` it was exposed, seconds.

--- Puts a frame behind a prism. A left-right flip would turn disparities negative, so it drops the right eye.
---@param name string|false
---@param frame tectum.SeenFrame
function prism.apply(name, frame)
  frame.prism, frame.flipped = name, AXES[name]
  if name then
    frame.image = frame.image:flip(AXES[name])
    frame.right = name == "flip_y" and frame.right and frame.right:flip("y") or nil
  end
end

--- A point of the camera's image in the frame, or the other way round: a flip undoes itself.
---@param frame tectum.SeenFrame
---@param point tectum.Point
---@return tectum.Point
function prism.point(frame, point)
  local axes = AXES[frame.prism] or ""
  return {
    x = axes:find("x") and frame.image.width - 1 - point.x or point.x,
    y = axes:find("y") and frame.image.height - 1 - point.y or point.y,
  }
end

--- Where a point of one frame truly lies in another, if the camera is a simulated one and knows.
---@param camera tectum.Camera
---@param point tectum.Point
---@param from tectum.SeenFrame
---@param to tectum.SeenFrame
---@param side "left"|"right"? The eye of `to`.
---@return tectum.Point?
function prism.true_transfer(camera, point, from, to, side)
  return camera.transfer and prism.point(to, camera:transfer(prism.point(from, point), from.source, to.source, side))
end

return prism
