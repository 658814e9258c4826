--- Frames from any camera, checked and complete. A still picture is held in view, as a camera would see it.
local errors = require("tectum.errors")
local is_image = require("tectum.image").is_image
local settings = require("tectum.settings")
local feed = {}

---@class tectum.Feed
---@field private camera tectum.Camera
---@field private count integer Frames read so far.
---@field private held tectum.Frame?
---@field private ahead tectum.SeenFrame? Read early, for its size.
local Feed = {}
Feed.__index = Feed

---@param camera tectum.Camera
---@return tectum.Feed
function feed.new(camera)
  return setmetatable({ camera = camera, count = 0 }, Feed)
end

--- A table of its own, since a driver may reuse one.
---@return tectum.SeenFrame?
function Feed:next()
  local frame = self.ahead
  if frame then
    self.ahead = nil
    return frame
  end
  local held = self.held and { image = self.held.image, right = self.held.right } ---@type any
  frame = held or self.camera:read()
  if not frame then
    return nil
  elseif type(frame) ~= "table" or not is_image(frame.image) then
    errors.usage(
      "camera: read must return { image = an image, time = , index = } or nil, not %s",
      errors.describe(frame)
    )
  end
  for _, key in ipairs({ "time", "index" }) do
    if frame[key] ~= nil and not settings.is_finite(frame[key]) then
      errors.usage("camera: a frame's %s must be a number, not %s", key, errors.describe(frame[key]))
    end
  end
  local index = frame.index or self.count
  local time = frame.time or index / (self.camera.fps or 30)
  self.count, self.held = self.count + 1, self.camera.still and frame or nil
  return { image = frame.image, right = frame.right, time = time, index = index, source = frame }
end

---@return tectum.Size
function Feed:size()
  if self.camera.width and self.camera.height then
    return { width = self.camera.width, height = self.camera.height }
  end
  self.ahead = self:next() or errors.raise("io", "gaze: the camera gave no frame")
  return { width = self.ahead.image.width, height = self.ahead.image.height }
end

return feed
