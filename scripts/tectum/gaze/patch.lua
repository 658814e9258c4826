--- A small piece of a frame, to be found again in a later one or in the other eye.
local correlate = require("tectum.correlate").correlate
local patch = {}

local SIDE = 0.06 -- Of the image's width.
local LEAST_SCORE = 0.6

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

--- Where the patch's point lies in an image, within `reach` px of `near` on each axis; nil without a good match.
---@param image tectum.Image
---@param near tectum.Point
---@param reach number
---@param least_score number? The correlation that makes a match good.
---@return tectum.Point?
function Patch:find(image, near, reach, least_score)
  local window = patch.box_around(image, near, math.max(self.pixels.width, self.pixels.height) + 2 * reach)
  local scores = correlate(image:crop(window), self.pixels, { method = "zncc" })
  local best = scores:peak()
  if not best or best.value < (least_score or LEAST_SCORE) then
    return nil
  end
  local x, y = best.x, best.y
  if x >= 1 and y >= 1 and x <= scores.width - 2 and y <= scores.height - 2 then
    x = x + vertex(scores:get(best.x - 1, best.y), best.value, scores:get(best.x + 1, best.y))
    y = y + vertex(scores:get(best.x, best.y - 1), best.value, scores:get(best.x, best.y + 1))
  end
  return { x = window.x + x + self.offset.x, y = window.y + y + self.offset.y }
end

return patch
