--- A picture or a video file as a camera.
local current = require("tectum.runs.current")
local framing = require("tectum.cameras.framing")
local media = require("tectum.core.media")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local file = {}

file.schema = settings.declare(
  "camera",
  tables.merge(framing.fields, {
    path = { type = "string", required = true, help = "A video, or a picture, which gives one frame." },
  })
)

---@class tectum.FileCamera
---@field path string
---@field fps number The mean frame rate; 30 when the file states none.
---@field still boolean The file is a picture.
---@field private reader table
---@field private framing tectum.Framing
---@field private count integer
local FileCamera = {}
FileCamera.__index = FileCamera

---@param options { path: string }
---@return tectum.FileCamera
function file.new(options)
  local values = file.schema:resolve(options)
  local path, frames = values.path, framing.new(values)
  local reader = media.open(path)
  current.input(path)
  local info = reader:info()
  local camera = { path = path, fps = info.fps or 30, still = info.still, reader = reader, framing = frames, count = 0 }
  return setmetatable(camera, FileCamera)
end

--- The next frame, or nil at the end.
---@return tectum.Frame?
function FileCamera:read()
  local image, time = self.reader:read()
  if not image then
    return nil
  end
  self.count = self.count + 1
  return self.framing:apply({ image = image, time = time, index = self.count - 1 })
end

function FileCamera:close()
  self.reader:close()
end

return file
