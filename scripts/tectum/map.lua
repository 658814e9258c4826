--- T.map: pictures of floats.
local core = require("tectum.core.map")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local map = {}

---@class tectum.Peak: tectum.Point
---@field value number

---@class tectum.Map: tectum.Size
---@field get fun(self: tectum.Map, x: number, y: number): number Linear between pixel centers.
---@field set fun(self: tectum.Map, x: integer, y: integer, value: number) Changes one pixel.
---@field abs fun(self: tectum.Map): tectum.Map Without signs.
---@field min fun(self: tectum.Map, other: tectum.Map|number): tectum.Map The lower, pixel by pixel.
---@field max fun(self: tectum.Map, other: tectum.Map|number): tectum.Map The higher, pixel by pixel.
---@field above fun(self: tectum.Map, other: tectum.Map|number): tectum.Map 1 where it is higher, else 0.
---@field blur fun(self: tectum.Map, sigma: number): tectum.Map Gaussian; sigma in px.
---@field crop fun(self: tectum.Map, box: tectum.Box): tectum.Map The part within a box.
---@field resize fun(self: tectum.Map, width: integer, height: integer): tectum.Map Resampled.
---@field sum fun(self: tectum.Map): number The sum of the values.
---@field mean fun(self: tectum.Map): number The mean of the values.
---@field range fun(self: tectum.Map): number, number The lowest and the highest, ignoring NaN.
---@field peak fun(self: tectum.Map): tectum.Peak? The middle of the highest pixels; nil if the map is flat.
---@operator add(tectum.Map|number): tectum.Map
---@operator sub(tectum.Map|number): tectum.Map
---@operator mul(tectum.Map|number): tectum.Map
---@operator div(tectum.Map|number): tectum.Map
---@operator unm: tectum.Map
local Map = core.methods

map.schema = settings.declare("save", {
  range = {
    type = "table",
    help = "{ low, high }: the values that a .png shows as black and white. By default the peak is white.",
    check = function(range, name)
      if #range ~= 2 then
        errors.usage("%s must be two numbers, such as { 0, 1 }", name)
      end
      return range
    end,
  },
})

map.is_map = core.is_map ---@type fun(value: any): boolean

--- A map of zeros, or the contents of a .npy file.
---@param width integer
---@param height integer
---@return tectum.Map
---@overload fun(path: string): tectum.Map
function map.new(width, height)
  if type(width) == "string" and height == nil then
    current.input(width)
    return require("tectum.core.npy").read(width)
  end
  return core.zeros(width, height)
end

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

--- The values shown as black and white. By default: 0, or the lowest if that is negative, and the peak.
---@param owner string
---@param source tectum.Map
---@param low number?
---@param high number?
---@return number low
---@return number high
local function shown_range(owner, source, low, high)
  if low == nil or high == nil then
    local lowest, highest = Map.range(source)
    if low == nil then
      low = lowest < 0 and lowest or 0
    end
    if high == nil and is_finite(low) then
      high = highest > low and highest or low + math.max(1, math.abs(low)) -- With no peak, all is black.
    end
  end
  if not (is_finite(low) and is_finite(high) and low < high) then
    local template = "%s: cannot show %s as black and %s as white; give a range of two finite numbers, low then high"
    errors.usage(template, owner, errors.describe(low), errors.describe(high))
  end
  return low, high --[[@as number]]
end

--- The map as an 8-bit gray image.
---@param low number? Black; by default 0, or the lowest value if that is negative.
---@param high number? White; by default the peak.
---@return tectum.Image
function Map:image(low, high)
  return core.to_image(self, shown_range("image", self, low, high))
end

--- Writes the values as .npy (float32, height x width), or a picture of them as 16-bit .png.
---@param path string
---@param options { range: number[]? }?
function Map:save(path, options)
  if not core.is_map(self) or type(path) ~= "string" then
    errors.usage('save: write map:save("name.npy") or map:save("name.png"); the path was %s', errors.describe(path))
  end
  local range = map.schema:resolve(options).range
  local extension = path:sub(-4):lower()
  if extension == ".png" then
    range = range or {}
    require("tectum.core.media").write_gray16(path, self, shown_range("save", self, range[1], range[2]))
  elseif extension ~= ".npy" then
    errors.usage("save: '%s' must end in .npy or .png; for other pictures use map:image():save(path)", path)
  elseif range then
    errors.usage("save: '%s' keeps the values as they are; range is for .png", path)
  else
    require("tectum.core.npy").write(path, self)
  end
end

--- Fills this map a row at a time: calls `fill(out, a, b, ..., width, y)` with rows indexed from 0.
--- `out` is write-only, and pixels that `fill` skips keep their values.
---@param fill function
---@param ... tectum.Map Inputs of the same size, other than this map.
---@return tectum.Map self
function Map:apply(fill, ...)
  require("tectum.apply")(self, fill, ...)
  return self
end

return map
