--- A pair of axes on a sheet: grid lines, ticks and labels, and where a value lands.
local style = require("tectum.figure.style")
local tables = require("tectum.tables")
local axes = {}

local TICK_LENGTH, GAP, LABEL_HEIGHT = 3, 2.5, 13
local MAX_NAME_WIDTH, SLANTED_NAMES_APART = 90, 12
local AXIS_PEN, GRID_PEN = { stroke = style.INK, width = 0.6 }, { stroke = style.FAINT, width = 0.5 }

---@class tectum.Axes: tectum.Area
---@field sheet tectum.Sheet
---@field x tectum.Scale
---@field y tectum.Scale
---@field lift number? The room under the scale, which keeps a line at zero off the x axis.
local Axes = {}
Axes.__index = Axes

---@param sheet tectum.Sheet
---@param area tectum.Area
---@param x tectum.Scale
---@param y tectum.Scale
---@return tectum.Axes
function axes.new(sheet, area, x, y)
  return setmetatable(tables.merge(area, { sheet = sheet, x = x, y = y }), Axes)
end

--- The width of a scale's widest label.
---@param sheet tectum.Sheet
---@param scale tectum.Scale
---@return number
function axes.widest(sheet, scale)
  local widest = 0
  for _, tick in ipairs(scale.ticks) do
    widest = math.max(widest, sheet:measure(sheet:shorten(tick.label or "", style.TICK, MAX_NAME_WIDTH), style.TICK))
  end
  return widest
end

--- Where a plot can start, to leave room for the labels of its y axis.
---@param sheet tectum.Sheet
---@param y tectum.Scale
---@return number
function axes.left_edge(sheet, y)
  return style.MARGIN + LABEL_HEIGHT + axes.widest(sheet, y) + GAP + TICK_LENGTH
end

--- Far outside the axes, the exact place no longer matters, but it must stay finite.
---@param share number
---@return number
local function bounded(share)
  return math.max(-100, math.min(share, 100))
end

---@param value number
---@return number
function Axes:across(value)
  return self.left + bounded(self.x.share(value)) * (self.right - self.left)
end

---@param value number
---@return number
function Axes:up(value)
  local foot = self.bottom - (self.lift or 0)
  return foot - bounded(self.y.share(value)) * (foot - self.top)
end

---@param x number
---@param y number
---@return tectum.Point
function Axes:place(x, y)
  return { x = self:across(x), y = self:up(y) }
end

function Axes:draw_grid()
  for _, tick in ipairs(self.y.ticks) do
    if tick.label then
      self.sheet:segment(self.left, self:up(tick.value), self.right, self:up(tick.value), GRID_PEN)
    end
  end
end

--- The two lines, with their ticks.
function Axes:draw_lines()
  local sheet, left, bottom = self.sheet, self.left, self.bottom
  sheet:draw("line", { { x = left, y = self.top }, { x = left, y = bottom }, { x = self.right, y = bottom } }, AXIS_PEN)
  for _, tick in ipairs(self.x.ticks) do
    sheet:segment(self:across(tick.value), bottom, self:across(tick.value), bottom + TICK_LENGTH, AXIS_PEN)
  end
  for _, tick in ipairs(self.y.ticks) do
    local length = tick.label and TICK_LENGTH or TICK_LENGTH / 2
    sheet:segment(left - length, self:up(tick.value), left, self:up(tick.value), AXIS_PEN)
  end
end

---@param label string
function Axes:label_y(label)
  local sheet, font = self.sheet, tables.merge(style.LABEL, { angle = 90 })
  for _, tick in ipairs(self.y.ticks) do
    if tick.label then
      sheet:text(self.left - TICK_LENGTH - GAP, self:up(tick.value), tick.label, style.TICK, 1)
    end
  end
  local shown = sheet:shorten(label, font, self.bottom - self.top + 30)
  sheet:text(style.MARGIN + font.size / 2, (self.top + self.bottom) / 2, shown, font, 0.5)
end

--- Whether each name fits under its tick, on up to three lines.
---@private
---@param room number
---@return boolean
function Axes:names_fit(room)
  for _, tick in ipairs(self.x.ticks) do
    local lines = self.sheet:wrap(tick.label, style.TICK, room)
    if #lines > 3 or table.concat(lines):find("…", 1, true) then
      return false
    end
  end
  return true
end

--- Turns the names on the x axis, and returns how far down they reach.
---@private
---@param top number
---@param apart number
---@return number
function Axes:turn_names(top, apart)
  local slanted = apart >= SLANTED_NAMES_APART
  local font = tables.merge(style.TICK, { angle = slanted and 45 or 90 })
  font.size = math.max(1, math.min(font.size, 0.9 * apart))
  local sin, reach = slanted and math.sqrt(0.5) or 1, 0
  for _, tick in ipairs(self.x.ticks) do
    local x = self:across(tick.value)
    local name = self.sheet:shorten(tick.label, font, math.min(MAX_NAME_WIDTH, slanted and (x - 4) / sin or math.huge))
    self.sheet:text(x, top + GAP, name, font, 1)
    reach = math.max(reach, sin * self.sheet:measure(name, font))
  end
  return top + reach + 2 * GAP
end

--- Returns how far down the labels reach.
---@param label string
---@return number
function Axes:label_x(label)
  local sheet, top = self.sheet, self.bottom + TICK_LENGTH + 1
  local room = self.x.named and (self.right - self.left) / math.max(#self.x.ticks, 1) or math.huge
  local bottom = top
  if self.x.named and not self:names_fit(room - 4) then
    bottom = self:turn_names(top, room)
  else
    for _, tick in ipairs(self.x.ticks) do
      bottom = math.max(bottom, sheet:caption(self:across(tick.value), top, tick.label, style.TICK, room - 4))
    end
  end
  return sheet:caption((self.left + self.right) / 2, bottom + 1, label, style.LABEL, self.right - self.left)
end

return axes
