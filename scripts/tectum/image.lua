--- T.image: 8-bit pictures, RGB or gray.
local core = require("tectum.core.image")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local image = {}

---@class tectum.Point
---@field x number
---@field y number

---@class tectum.Box: tectum.Point
---@field width number
---@field height number

---@class tectum.Image: tectum.Size
---@field format "rgb"|"gray"
---@field bytes fun(self: tectum.Image): string The samples, row after row.
---@field crop fun(self: tectum.Image, box: tectum.Box): tectum.Image The part within a box.
---@field flip fun(self: tectum.Image, axes: "x"|"y"|"xy"): tectum.Image Mirrored: "x" exchanges left and right.
---@field gray fun(self: tectum.Image): tectum.Image (r + g + b) / 3.
---@field plane fun(self: tectum.Image, name: "r"|"g"|"b"|"intensity"): tectum.Map In 0..1.
---@field resize fun(self: tectum.Image, width: integer, height: integer): tectum.Image Resampled.
local Image = core.methods

image.schemas = {
  file = settings.declare("image", {
    frame = { type = "integer", min = 0, help = "The frame of a video to read, counted from 0." },
  }),
  bytes = settings.declare("image", {
    width = { type = "integer", min = 1, required = true, help = "Pixels in a row." },
    height = { type = "integer", min = 1, required = true, help = "Rows." },
    format = { type = "choice", choices = { "gray", "rgb" }, required = true, help = "The samples of a pixel." },
    data = { type = "string", required = true, help = "One byte a sample, row after row from the top." },
  }),
}

image.is_image = core.is_image ---@type fun(value: any): boolean

--- Reads a picture or one frame of a video, or copies pixels from a string.
---@param source string|{ width: integer, height: integer, format: "gray"|"rgb", data: string }
---@param options { frame: integer? }?
---@return tectum.Image
function image.new(source, options)
  if type(source) == "string" then
    local frame = image.schemas.file:resolve(options).frame
    current.input(source)
    return require("tectum.core.media").read_image(source, frame)
  elseif type(source) ~= "table" then
    errors.usage("image: give a path or { width =, height =, format =, data = }, not %s", errors.describe(source))
  end
  local given = image.schemas.bytes:resolve(source)
  return core.from_bytes(given.width, given.height, given.format, given.data)
end

--- Writes the image in the format that the path's extension names.
---@param path string
function Image:save(path)
  if not core.is_image(self) or type(path) ~= "string" then
    errors.usage('save: write image:save("name.png"); the path was %s', errors.describe(path))
  end
  require("tectum.core.media").write_image(path, self)
end

return image
