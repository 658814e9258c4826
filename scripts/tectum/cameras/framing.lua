--- From what a camera sends to what a script sees: eyes split, rectified, then cropped and scaled to size.
local errors = require("tectum.errors")
local tables = require("tectum.tables")
local framing = {}

local MAX_SIDE = 32768
local SHAPE_TOLERANCE = 0.005

---@param value any
---@param name string
---@return string[]
local function check_paths(value, name)
  local paths = type(value) == "table" and value or { value }
  if type(paths[1]) ~= "string" or type(paths[2] or "") ~= "string" or paths[3] then
    errors.usage('%s must be a path, or two: { "left.yaml", "right.yaml" }', name)
  end
  return paths
end

--- The settings that every camera but the simulator has.
---@type table<string, tectum.Setting>
framing.fields = {
  width = { type = "integer", min = 1, max = MAX_SIDE, help = "Of each eye, px; made by crop and scale." },
  height = { type = "integer", min = 1, max = MAX_SIDE, help = "Likewise. Given only one, the shape is kept." },
  stereo = { type = "boolean", default = false, help = "Each picture holds two eyes, side by side." },
  swap = { type = "boolean", default = false, help = "Exchanges the eyes: the left one is in the right half." },
  calibration = {
    type = "any",
    off = true,
    check = check_paths,
    help = "Rectifies by a ROS or OpenCV YAML file; for stereo, by a list of two, left first.",
  },
}

---@class tectum.Framing
---@field width integer?
---@field height integer?
---@field eyes tectum.Calibration[]
---@field private values table
---@field private rectifiers table<integer, { width: integer, height: integer, table: any }>
local Framing = {}
Framing.__index = Framing

---@param values table Resolved settings.
---@param is_pair boolean? The frames come with a right image.
---@return tectum.Framing
function framing.new(values, is_pair)
  local is_stereo = values.stereo or is_pair
  local eyes = values.calibration and require("tectum.cameras.calibration").read(values.calibration) or {}
  if values.swap and not is_stereo then
    errors.usage("camera: swap needs two eyes; set stereo = true")
  elseif #eyes == 1 and is_stereo then
    errors.usage('camera: two eyes need two calibrations, such as { "left.yaml", "right.yaml" }')
  elseif #eyes == 2 and not is_stereo then
    errors.usage("camera: the calibration is for two eyes; set stereo = true")
  end
  local size = { width = values.width, height = values.height }
  return setmetatable(tables.merge(size, { values = values, eyes = eyes, rectifiers = {} }), Framing)
end

---@param length number
---@return integer
local function whole(length)
  return math.max(1, math.floor(length + 0.5))
end

--- Fixes the size of the eyes from that of the first picture. Later pictures are brought to the same size.
---@param picture tectum.Size
function Framing:fix_size(picture)
  local width = self.values.stereo and math.floor(picture.width / 2) or picture.width
  local scale = self.width and self.width / width or self.height and self.height / picture.height or 1
  self.width, self.height = self.width or whole(scale * width), self.height or whole(scale * picture.height)
end

--- The largest central part that has the wanted shape, scaled.
---@param image tectum.Image
---@param width integer
---@param height integer
---@return tectum.Image
local function fitted(image, width, height)
  local scale = math.min(image.width / width, image.height / height)
  local box = { width = whole(scale * width), height = whole(scale * height) }
  if box.width < image.width or box.height < image.height then
    box.x, box.y = math.floor((image.width - box.width) / 2), math.floor((image.height - box.height) / 2)
    image = image:crop(box)
  end
  return (image.width ~= width or image.height ~= height) and image:resize(width, height) or image
end

---@private
---@param image tectum.Image
---@param eye integer
---@return tectum.Image
function Framing:rectified(image, eye)
  local lens, made = self.eyes[eye], self.rectifiers[eye]
  if not lens then
    return image
  elseif not made or made.width ~= image.width or made.height ~= image.height then
    lens.width, lens.height = lens.width or image.width, lens.height or image.height
    if math.abs(image.width * lens.height / (image.height * lens.width) - 1) > SHAPE_TOLERANCE then
      local template = "camera: the calibration '%s' is for %sx%s images, but an eye has %sx%s; calibrate at that size"
      errors.usage(template, lens.path, lens.width, lens.height, image.width, image.height)
    end
    local rectifier = require("tectum.core.rectify").new(lens, image.width, image.height)
    made = { width = image.width, height = image.height, table = rectifier }
    self.rectifiers[eye] = made
  end
  return made.table:apply(image)
end

--- Replaces the frame's images, and returns it.
---@param frame tectum.Frame
---@return tectum.Frame
function Framing:apply(frame)
  local left, right = frame.image, frame.right
  self:fix_size(left)
  if self.values.stereo then
    local half = { x = 0, y = 0, width = whole(math.floor(left.width / 2)), height = left.height }
    left, right = left:crop(half), left:crop(tables.merge(half, { x = left.width - half.width }))
  end
  if right and self.values.swap then
    left, right = right, left
  end
  frame.image = fitted(self:rectified(left, 1), self.width, self.height)
  frame.right = right and fitted(self:rectified(right, 2), self.width, self.height)
  return frame
end

return framing
