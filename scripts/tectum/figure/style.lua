--- How figures look. Lengths are in points.
local style = {}

---@param hex integer
---@return tectum.Color
local function color(hex)
  return { math.floor(hex / 65536) / 255, math.floor(hex / 256) % 256 / 255, hex % 256 / 255 }
end

style.INK, style.MUTED, style.FAINT, style.WHITE = color(0x1c1f24), color(0x5c636e), color(0xe6e8eb), color(0xffffff)
style.MARGIN = 8

---@class tectum.TextStyle: tectum.Font
---@field color tectum.Color

style.TITLE = { size = 10, bold = true, color = style.INK }
style.LABEL = { size = 8.5, color = style.INK }
style.TICK = { size = 7.5, color = style.INK }
style.NOTE = { size = 6.5, color = style.MUTED }

--- Okabe and Ito's colors, which stay apart under every common color blindness; less the yellow, too pale on white.
-- stylua: ignore
local COLORS = {
  color(0x0072b2), color(0xd55e00), color(0x009e73), color(0xcc79a7), color(0xe69f00), color(0x56b4e9), color(0x000000),
}
local DASHES = { false, 4, 2 }

--- The corners of each marker, for a radius of 1. The first is a disc.
local MARKERS = {
  false,
  { { -0.9, -0.9 }, { 0.9, -0.9 }, { 0.9, 0.9 }, { -0.9, 0.9 } },
  { { 0, -1.35 }, { 1.2, 0.8 }, { -1.2, 0.8 } },
  { { 0, -1.3 }, { 1.3, 0 }, { 0, 1.3 }, { -1.3, 0 } },
}

---@class tectum.Look
---@field color tectum.Color
---@field dash number?
---@field marker number[][]?

--- The look of the n-th series. Markers tell series apart in gray print, and dashes once the colors repeat.
---@param n integer
---@return tectum.Look
function style.look(n)
  return {
    color = COLORS[(n - 1) % #COLORS + 1],
    dash = DASHES[math.floor((n - 1) / #COLORS) % #DASHES + 1] or nil,
    marker = MARKERS[(n - 1) % #MARKERS + 1] or nil,
  }
end

---@param opaque tectum.Color
---@param alpha number
---@return tectum.Color
function style.faded(opaque, alpha)
  return { opaque[1], opaque[2], opaque[3], alpha }
end

--- The standard columns, with their units.
local LABELS = {
  n = "Saccade",
  time = "Time (s)",
  frame = "Frame",
  x = "x (px)",
  y = "y (px)",
  channel = "Channel",
  pan = "Pan (°)",
  tilt = "Tilt (°)",
  error = "Measured error (px)",
  true_error = "True error (px)",
  hit = "Hit",
  learned = "Learned",
  reason = "Reason",
  confidence = "Confidence",
}

---@param column string
---@return string
function style.label(column)
  return LABELS[column] or column
end

return style
