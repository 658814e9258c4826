--- Synthetic pictures of 320x240 for the search experiments.
local T = require("tectum")
local canvas = require("tectum.core.canvas")
local drawing = {}

drawing.SIZE = { width = 320, height = 240 }

--- A canvas of one color, each part from 0 to 1.
---@param color number[]
---@return tectum.Canvas
function drawing.ground(color)
  local made = canvas.new(drawing.SIZE.width, drawing.SIZE.height)
  made:circle({ x = 0, y = 0 }, drawing.SIZE.width + drawing.SIZE.height, { fill = color })
  return made
end

--- The corners of a box that is centered on a point.
---@return tectum.Point[]
function drawing.corners(center, width, height)
  local left, right, top, bottom =
    center.x - width / 2, center.x + width / 2, center.y - height / 2, center.y + height / 2
  return { { x = left, y = top }, { x = right, y = top }, { x = right, y = bottom }, { x = left, y = bottom } }
end

---@return tectum.Box
function drawing.box(center, width, height)
  return { x = center.x - (width - 1) / 2, y = center.y - (height - 1) / 2, width = width, height = height }
end

--- The first winner on a picture, within a second.
---@param image tectum.Image
---@param settings table?
---@return tectum.Winner?
function drawing.first_winner(image, settings)
  local attention = T.attention(settings)
  for _ = 1, 30 do
    local winner = attention:step { image = image }
    if winner then
      return winner
    end
  end
end

return drawing
