--- T.camera: a source of frames. Any table with `read` is one.
local current = require("tectum.runs.current")
local settings = require("tectum.settings")
local camera = {}

---@class tectum.Frame
---@field image tectum.Image
---@field right tectum.Image?
---@field time number Seconds, at capture.
---@field index integer From 0.

---@class tectum.Camera
---@field read fun(self: tectum.Camera): tectum.Frame? Nil at the end.
---@field close fun(self: tectum.Camera)?
---@field [string] any

camera.names = { "file", "sim" }

--- A camera's description as { name, key = ... }; a plain string other than "sim" is a file.
---@param described any
---@return any
function camera.as_variant(described)
  if type(described) == "string" then
    return described == "sim" and { "sim" } or { "file", path = described }
  end
  return described
end

---@param described string|table A path, { name, key = ... }, or a camera.
---@return tectum.Camera
function camera.new(described)
  if type(described) == "table" and type(described.read) == "function" then
    return current.use_device(described)
  end
  local name, keys = settings.variant("camera", camera.as_variant(described), camera.names)
  return current.open_device(require("tectum.cameras." .. name), keys, name == "sim" or name == "file")
end

return camera
