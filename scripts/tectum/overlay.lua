--- Draws attention over a frame: saliency as heat, the recent scanpath, the winner, the fovea and a caption.
local errors = require("tectum.errors")
local images = require("tectum.image")
local maps = require("tectum.map")
local new_canvas = require("tectum.core.canvas").new
local settings = require("tectum.settings")
local smooth_resize = require("tectum.core.map").smooth_resize
local overlay = {}

local ENLARGE_BELOW_PX = 600 -- A frame with both sides shorter is drawn at twice its size.
local TRAIL_POINTS = 8
local MAX_CAPTION_BYTES = 1000

local WHITE, INK = { 1, 1, 1 }, { 0.03, 0.04, 0.08 }
local CYAN, GREEN = { 0.25, 0.92, 1 }, { 0.5, 1, 0.45 }

local HOTTEST_RISE = 0.5 -- A peak this far above the map's mean reaches the end of the tints.
local TINTS = {
  { 0.04, { 0.45, 0.1, 0.8, 0 } },
  { 0.2, { 0.75, 0.1, 0.65, 0.24 } },
  { 0.35, { 1, 0.2, 0.25, 0.42 } },
  { 0.52, { 1, 0.55, 0.05, 0.5 } },
  { 0.75, { 1, 0.85, 0.1, 0.54 } },
  { 1, { 1, 1, 0.55, 0.56 } },
}

--- A check that a value passes `test`.
---@param test fun(value: any): boolean
---@param expected string
---@return fun(value: any, name: string): any
local function must_be(test, expected)
  return function(value, name)
    if not test(value) then
      errors.usage("%s must be %s, not %s", name, expected, errors.describe(value))
    end
    return value
  end
end

--- A test for tables that have these finite numbers.
---@param keys string[]
---@return fun(value: any): boolean
local function has_numbers(keys)
  return function(value)
    for _, key in ipairs(keys) do
      local usable = type(value) == "table" and type(value[key]) == "number" and math.abs(value[key]) < 1e300
      if not usable then
        return false
      end
    end
    return true
  end
end

local check_point = must_be(has_numbers({ "x", "y" }), "a point { x = , y = } of finite numbers")
local check_box = must_be(has_numbers({ "x", "y", "width", "height" }), "{ x = , y = , width = , height = }")

--- The points that are still shown.
---@param points tectum.Point[]
---@param name string
---@return tectum.Point[]
local function recent_points(points, name)
  local recent = {}
  for i = math.max(1, #points - TRAIL_POINTS + 1), #points do
    recent[#recent + 1] = check_point(points[i], name .. "[" .. i .. "]")
  end
  return recent
end

overlay.schema = settings.declare("overlay", {
  image = { type = "any", required = true, check = must_be(images.is_image, "an image"), help = "The frame." },
  saliency = { type = "any", off = true, check = must_be(maps.is_map, "a map"), help = "A map in 0..1, of any size." },
  scanpath = { type = "table", off = true, check = recent_points, help = "Points, oldest first; the newest show." },
  winner = { type = "table", off = true, check = check_point, help = "The point to ring." },
  fovea = { type = "boolean", help = "Whether to mark the center." },
  box = { type = "table", off = true, check = check_box, help = "A box to outline." },
  caption = { type = "string", off = true, help = "One line of text, cut short if it does not fit." },
})

---@class tectum.Painter
---@field canvas tectum.Canvas
---@field width integer Of the canvas.
---@field height integer
---@field zoom integer Canvas pixels for each pixel of the frame.
---@field unit number The size of marks, in canvas pixels: 1 on a canvas of about 700x500.
local Painter = {}
Painter.__index = Painter

---@return tectum.Painter
function overlay.new()
  return setmetatable({}, Painter)
end

---@param color number[]
---@param alpha number
---@return number[]
local function faded(color, alpha)
  return { color[1], color[2], color[3], alpha }
end

--- Makes the canvas fit the frame.
---@param image tectum.Image
function Painter:fit(image)
  self.zoom = math.max(image.width, image.height) < ENLARGE_BELOW_PX and 2 or 1
  local width, height = self.zoom * image.width, self.zoom * image.height
  if width ~= self.width or height ~= self.height then
    self.canvas = new_canvas(width, height)
    self.width, self.height = width, height
    self.unit = math.max(0.7, math.sqrt(width * height) / 600)
  end
end

--- A point of the frame, on the canvas.
---@param x number
---@param y number
---@return tectum.Point
function Painter:place(x, y)
  return { x = (x + 0.5) * self.zoom - 0.5, y = (y + 0.5) * self.zoom - 0.5 }
end

--- Two pens: a dark edge, which keeps a mark visible on any picture, and then the mark.
---@param color number[]
---@param width number In units.
---@param alpha number
---@return tectum.Pen[]
function Painter:edged_pens(color, width, alpha)
  return {
    { stroke = faded(INK, 0.45 * alpha), width = (width + 2) * self.unit },
    { stroke = faded(color, alpha), width = width * self.unit },
  }
end

--- Stretches an image over the whole canvas.
---@param image tectum.Image
---@param palette table?
function Painter:cover(image, palette)
  self.canvas:image(image, { x = 0, y = 0, width = self.width, height = self.height }, palette)
end

--- Tints what is above the mean. A peak gets the tint at sqrt(rise / HOTTEST_RISE), so a weak map
--- still shows its shape, and a strong one is hotter.
---@param saliency tectum.Map
function Painter:draw_saliency(saliency)
  local mean, _, peak = saliency:mean(), saliency:range()
  local rise = peak - mean
  local stands_out = rise > 0 and rise < math.huge -- Not if the map is flat, or not finite.
  if not stands_out then
    return
  end
  local width, height = self.width / self.zoom, self.height / self.zoom
  if saliency.width ~= width or saliency.height ~= height then
    saliency = (saliency.width < width and smooth_resize or saliency.resize)(saliency, width, height)
  end
  local hottest = mean + math.max(rise, math.sqrt(rise * HOTTEST_RISE))
  self:cover(saliency:image(mean, hottest), TINTS)
end

---@param points tectum.Point[]
function Painter:draw_scanpath(points)
  local previous
  local function strength(i)
    return 1 - (#points - i) / TRAIL_POINTS
  end
  for i, point in ipairs(points) do
    local here = self:place(point.x, point.y)
    for _, pen in ipairs(previous and self:edged_pens(WHITE, 1 + strength(i), 0.9 * strength(i)) or {}) do
      self.canvas:line({ previous, here }, pen)
    end
    previous = here
  end
  for i, point in ipairs(points) do
    local alpha = strength(i)
    local pen = { fill = faded(CYAN, alpha), stroke = faded(INK, 0.6 * alpha), width = self.unit }
    self.canvas:circle(self:place(point.x, point.y), (2.5 + 2 * alpha) * self.unit, pen)
  end
end

---@param winner tectum.Point
function Painter:draw_winner(winner)
  for _, pen in ipairs(self:edged_pens(CYAN, 3, 1)) do
    self.canvas:circle(self:place(winner.x, winner.y), 24 * self.unit, pen)
  end
end

--- A cross with an open middle, which hides nothing that is being looked at.
function Painter:draw_fovea()
  local x, y = (self.width - 1) / 2, (self.height - 1) / 2
  local near, far = 5 * self.unit, 13 * self.unit
  for _, pen in ipairs(self:edged_pens(WHITE, 2, 1)) do
    for _, arm in ipairs({ { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }) do
      local dx, dy = arm[1], arm[2]
      self.canvas:line({ { x = x + near * dx, y = y + near * dy }, { x = x + far * dx, y = y + far * dy } }, pen)
    end
  end
end

---@param first tectum.Point
---@param last tectum.Point The opposite corner.
---@return tectum.Point[]
local function corners(first, last)
  return { first, { x = last.x, y = first.y }, last, { x = first.x, y = last.y } }
end

---@param box tectum.Box
function Painter:draw_box(box)
  local left, top = box.x - 0.5, box.y - 0.5 -- The outer edges of its pixels.
  local outline = corners(self:place(left, top), self:place(left + box.width, top + box.height))
  for _, pen in ipairs(self:edged_pens(GREEN, 2, 1)) do
    self.canvas:polygon(outline, pen)
  end
end

--- The text on one line, ending in an ellipsis if it is wider than `room`.
---@param text string
---@param size number
---@param room number
---@return string
function Painter:shorten(text, size, room)
  local line = text:sub(1, MAX_CAPTION_BYTES):gsub("[^ -~\128-\255]", " ")
  local shown, width = line, self.canvas:text_width(line, size)
  while width > room and line ~= "" do
    -- Cut in proportion, then drop the last character, which the cut may have split.
    line =
      line:sub(1, math.ceil(#line * math.max(0.5, room / width))):gsub(".[\128-\191]?[\128-\191]?[\128-\191]?$", "")
    shown = line .. "…"
    width = self.canvas:text_width(shown, size)
  end
  return shown
end

---@param caption string
function Painter:draw_caption(caption)
  local size = math.floor(15 * self.unit + 0.5)
  local top, margin = self.height - 2 * size - 0.5, 0.8 * size
  local strip = corners({ x = -0.5, y = top }, { x = self.width - 0.5, y = self.height - 0.5 })
  self.canvas:polygon(strip, { fill = faded(INK, 0.72) })
  local line = self:shorten(caption, size, self.width - 2 * margin)
  self.canvas:text({ x = margin, y = top + 1.35 * size }, line, size, WHITE)
end

---@class tectum.Overlay
---@field image tectum.Image
---@field saliency tectum.Map?
---@field scanpath tectum.Point[]?
---@field winner tectum.Point?
---@field fovea boolean?
---@field box tectum.Box?
---@field caption string?

--- A new RGB image: the frame with its marks, at twice the size if the frame is small.
---@param given tectum.Overlay
---@return tectum.Image
function Painter:draw(given)
  local parts = overlay.schema:resolve(given)
  local image = parts.image
  self:fit(image)
  self:cover(image)
  for _, part in ipairs({ "saliency", "box", "scanpath", "fovea", "caption", "winner" }) do
    if parts[part] and parts[part] ~= "" then
      self["draw_" .. part](self, parts[part])
    end
  end
  return self.canvas:pixels()
end

return overlay
