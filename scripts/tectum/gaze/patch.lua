--- A small piece of a frame, to be found again in a later one or in the other eye.
local correlate = require("tectum.correlate").correlate
local maps = require("tectum.map")
local patch = {}

local SIDE, LARGE_SIDE = 0.06, 0.2 -- Of the image's width.
local OFF_LINE_COST = 0.005 -- For each px.
local LEAST_SCORE, SURE_SCORE, CLEARLY_BETTER = 0.6, 0.8, 0.1

---@class tectum.Patch
---@field private pixels tectum.Image
---@field private offset tectum.Point Of the point, from the patch's top left.
local Patch = {}
Patch.__index = Patch

--- A box of at most that size around a point, pushed inside the image.
---@param image tectum.Size
---@param point tectum.Point
---@param side number
---@return tectum.Box
function patch.box_around(image, point, side)
  local width, height = math.min(image.width, math.ceil(side)), math.min(image.height, math.ceil(side))
  return {
    x = math.max(0, math.min(image.width - width, math.floor(point.x - width / 2 + 1))),
    y = math.max(0, math.min(image.height - height, math.floor(point.y - height / 2 + 1))),
    width = width,
    height = height,
  }
end

---@param image tectum.Image
---@param point tectum.Point
---@param side number? Px.
---@return tectum.Patch
function patch.around(image, point, side)
  local box = patch.box_around(image, point, math.max(9, side or SIDE * image.width))
  return setmetatable({ pixels = image:crop(box), offset = { x = point.x - box.x, y = point.y - box.y } }, Patch)
end

--- Where a parabola through three scores peaks, from the middle one.
---@param before number
---@param middle number
---@param after number
---@return number
local function vertex(before, middle, after)
  local curvature = before - 2 * middle + after
  return curvature < 0 and math.max(-0.5, math.min(0.5, (before - after) / (2 * curvature))) or 0
end

--- A cost for each place that grows with its distance from a line, and a little along it.
---@param size tectum.Size
---@param origin tectum.Point
---@param along tectum.Point Of length 1.
---@return tectum.Map
local function off_line(size, origin, along)
  return maps.new(size.width, size.height):apply(function(out, width, y)
    for x = 0, width - 1 do
      local dx, dy = x - origin.x, y - origin.y
      out[x] = OFF_LINE_COST * (math.abs(dx * along.y - dy * along.x) + 0.1 * math.abs(dx * along.x + dy * along.y))
    end
  end)
end

--- Where the patch's point lies in an image, within `reach` px of `near` on each axis; nil without a good match.
---@param image tectum.Image
---@param near tectum.Point
---@param reach number
---@param options { least: number?, along: tectum.Point? }? The score of a good match; the way in which it should lie.
---@return tectum.Point?
---@return number? score
function Patch:find(image, near, reach, options)
  options = options or {}
  local window = patch.box_around(image, near, math.max(self.pixels.width, self.pixels.height) + 2 * reach)
  local scores = correlate(image:crop(window), self.pixels, { method = "zncc" })
  if options.along then
    local origin = { x = near.x - self.offset.x - window.x, y = near.y - self.offset.y - window.y }
    scores = scores - off_line(scores, origin, options.along)
  end
  local best = scores:peak()
  if not best or best.value < (options.least or LEAST_SCORE) then
    return nil
  end
  local x, y = best.x, best.y
  if x >= 1 and y >= 1 and x <= scores.width - 2 and y <= scores.height - 2 then
    x = x + vertex(scores:get(best.x - 1, best.y), best.value, scores:get(best.x + 1, best.y))
    y = y + vertex(scores:get(best.x, best.y - 1), best.value, scores:get(best.x, best.y + 1))
  end
  return { x = window.x + x + self.offset.x, y = window.y + y + self.offset.y }, best.value
end

--- Where a point of one image lies in another that was taken from nearby. A large patch is not fooled by blank walls
--- and repeats, and a small one not by what lies behind the thing: the small one decides only if it is clearly better.
---@param image tectum.Image
---@param point tectum.Point
---@param other tectum.Image
---@param reach number
---@param along tectum.Point? The direction of disparities.
---@return tectum.Point?
function patch.counterpart(image, point, other, reach, along)
  local small = patch.around(image, point)
  local rough = patch.around(image, point, LARGE_SIDE * image.width):find(other, point, reach, { along = along })
  local anywhere, best = small:find(other, point, reach, { along = along })
  if not rough then
    return anywhere
  end
  local nearby, score = small:find(other, rough, 2)
  return anywhere and best > math.max(SURE_SCORE, (score or 0) + CLEARLY_BETTER) and anywhere or nearby or rough
end

return patch
