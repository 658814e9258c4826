--- A prior multiplies saliency: a map over the image, or a region of head directions. Where it is 0, it masks.
local errors = require("tectum.errors")
local image = require("tectum.image")
local maps = require("tectum.map")
local settings = require("tectum.settings")
local view = require("tectum.view")
local prior = {}

local LARGEST = 1e6
local REGION_GRID = { width = 20, height = 15 } -- The directions that are asked of the learner.

---@param axis string
---@return tectum.Setting
local function range_of(axis)
  return {
    type = "table",
    fields = {
      min = { type = "number", help = "Degrees; by default there is no bound." },
      max = { type = "number", help = "Degrees; by default there is no bound." },
    },
    default = {},
    help = "The region's range of " .. axis .. ".",
    check = function(range, name)
      if range.min and range.max and range.min > range.max then
        errors.usage("%s has min = %s above max = %s; exchange them", name, range.min, range.max)
      end
      return range
    end,
  }
end

prior.schema = settings.declare("prior", {
  pan = range_of("pan"),
  tilt = range_of("tilt"),
  inside = { type = "number", min = 0, max = LARGEST, default = 1, help = "The factor within the region." },
  outside = { type = "number", min = 0, max = LARGEST, default = 0, help = "The factor elsewhere." },
})

--- The setting as it is kept: a copy of a map, or a complete region.
---@param value any
---@param name string
---@return tectum.Map|table
function prior.check(value, name)
  if type(value) == "table" then
    return prior.schema:resolve(value)
  elseif type(value) == "string" then
    value = value:lower():find("%.npy$") and maps.new(value) or image.new(value)
  end
  value = image.is_image(value) and value:plane("intensity") or value
  if not maps.is_map(value) then
    local template = "%s must be a map, an image, a path or { pan = { min = , max = }, tilt = ... }, not %s"
    errors.usage(template, name, errors.describe(value))
  end
  local low, high = value:range()
  if not settings.is_finite(value:sum()) then
    errors.usage("%s has values that are NaN or infinite; they must be from 0 to %s", name, LARGEST)
  elseif low < 0 or high > LARGEST then
    errors.usage("%s has values from %s to %s; they must be from 0 to %s", name, low, high, LARGEST)
  end
  return value * 1
end

---@class tectum.Prior
---@field given any The setting.
---@field private size tectum.Size
---@field private learner tectum.Learner?
---@field private pose tectum.Pose?
---@field private factors tectum.Map
---@field private resized table<string, tectum.Map>
local Prior = {}
Prior.__index = Prior

---@param given tectum.Map|table As `check` returns it.
---@param size tectum.Size
---@param learner tectum.Learner?
---@return tectum.Prior
function prior.new(given, size, learner)
  return setmetatable({ given = given, size = size, learner = learner, factors = given, resized = {} }, Prior)
end

---@param range { min: number?, max: number? }
---@param degrees number
---@return boolean
local function within(range, degrees)
  return degrees >= (range.min or degrees) and degrees <= (range.max or degrees)
end

---@private
---@param point tectum.Point
---@return number
function Prior:region_factor(point)
  local region, direction = self.given, self.learner:aim({ x = point.x, y = point.y }, self.pose)
  return within(region.pan, direction.pan) and within(region.tilt, direction.tilt) and region.inside or region.outside
end

--- Lays a region over the view from a pose.
---@param pose tectum.Pose?
function Prior:turn_to(pose)
  if maps.is_map(self.given) or pose and self.pose and view.turn(pose, self.pose) == 0 then
    return
  elseif not pose then
    errors.usage("prior: a region of directions needs a head, or frames with a pose; without one, give a map")
  end
  self.pose, self.factors, self.resized = pose, maps.new(REGION_GRID.width, REGION_GRID.height), {}
  for y = 0, REGION_GRID.height - 1 do
    for x = 0, REGION_GRID.width - 1 do
      self.factors:set(x, y, self:region_factor(view.rescale({ x = x, y = y }, REGION_GRID, self.size)))
    end
  end
end

--- Has a region laid anew, since the learner may have changed.
function Prior:forget()
  self.pose = nil
end

--- The factors at a size. A pixel that is partly masked has less.
---@param size tectum.Size
---@return tectum.Map
function Prior:map(size)
  local key = size.width .. "x" .. size.height
  self.resized[key] = self.resized[key] or self.factors:resize(size.width, size.height)
  return self.resized[key]
end

--- At a size: 1 where a pixel is mostly open, else 0.
---@param size tectum.Size
---@return tectum.Map
function Prior:mask(size)
  local key = "mask " .. size.width .. "x" .. size.height
  self.resized[key] = self.resized[key] or self.factors:above(0):resize(size.width, size.height):above(0.5)
  return self.resized[key]
end

--- Whether a point of the image is clear of every masked pixel.
---@param point tectum.Point
---@return boolean
function Prior:allows(point)
  if self.pose then
    return self:region_factor(point) > 0
  end
  return self:mask(self.size):get(point.x, point.y) > 0.999
end

return prior
