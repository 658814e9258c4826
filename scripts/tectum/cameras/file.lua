--- A picture or a video file as a camera.
local current = require("tectum.runs.current")
local media = require("tectum.core.media")
local settings = require("tectum.settings")
local file = {}

file.schema = settings.declare("camera", {
  path = { type = "string", required = true, help = "A video, or a picture, which gives one frame." },
})

---@class tectum.FileCamera
---@field path string
---@field fps number The mean frame rate; 30 when the file states none.
---@field still boolean The file is a picture.
---@field private reader table
---@field private count integer
local FileCamera = {}
FileCamera.__index = FileCamera

---@param options { path: string }
---@return tectum.FileCamera
function file.new(options)
  local path = file.schema:resolve(options).path
  local reader = media.open(path)
  current.input(path)
  local info = reader:info()
  return setmetatable({ path = path, fps = info.fps or 30, still = info.still, reader = reader, count = 0 }, FileCamera)
end

--- The next frame, or nil at the end.
---@return { image: tectum.Image, time: number, index: integer }?
function FileCamera:read()
  local image, time = self.reader:read()
  if not image then
    return nil
  end
  self.count = self.count + 1
  return { image = image, time = time, index = self.count - 1 }
end

function FileCamera:close()
  self.reader:close()
end

return file
