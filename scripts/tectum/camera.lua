--- T.camera: a source of frames. Any table with `read` is one.
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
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
---@field live boolean? Frames come on the real clock, and only the newest is kept.
---@field ready (fun(self: tectum.Camera, seconds: number?): boolean)? Whether `read` would return at once. May wait.
---@field [string] any

camera.names = { "file", "pair", "sim", "stream", "v4l2" }

--- A camera's description as { name, key = ... }; a plain string other than "sim" is a file.
---@param described any
---@return any
function camera.as_variant(described)
  if type(described) == "string" and described:find("^%l+://") and not require("luv").fs_stat(described) then
    errors.usage('camera: a plain string is a file; for a network camera write { "stream", url = "..." }')
  elseif type(described) == "string" and described:find("^/dev/v[i4]") then
    errors.usage('camera: a plain string is a file; write { "v4l2", device = "%s" }', described)
  elseif type(described) == "string" then
    return described == "sim" and { "sim" } or { "file", path = described }
  end
  return described
end

--- Opens a camera: a picture's or a video's path, or { kind, key = value }.
---@param described string|table A path, { name, key = ... }, or a camera.
---@return tectum.Camera
function camera.new(described)
  if type(described) == "table" and type(described.read) == "function" then
    return current.use_device(described)
  end
  local name, keys = settings.variant("camera", camera.as_variant(described), camera.names)
  local is_real = name == "stream" or name == "v4l2" -- The eyes of a pair answer for themselves.
  return current.open_device(require("tectum.cameras." .. name), keys, not is_real)
end

--- The video devices of this machine, with what each offers.
---@return tectum.VideoDevice[]
function camera.list()
  return require("tectum.cameras.v4l2").list()
end

return camera
