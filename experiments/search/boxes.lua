--- How well a winner's box fits an isolated thing: the overlap (IoU) with the true box.
---
---     tectum run experiments/search/boxes.lua -- VIDEO BOXES.csv PHOTOGRAPH...
local T = require("tectum")
local drawing = require("drawing")
local results = require("tectum.results")
local view = require("tectum.view")

local video, boxes = assert(arg[1], "give a video"), assert(arg[2], "give its table of boxes")
assert(arg[3], "give at least one photograph")

local function overlap(a, b)
  local width = math.min(a.x + a.width, b.x + b.width) - math.max(a.x, b.x)
  local height = math.min(a.y + a.height, b.y + b.height) - math.max(a.y, b.y)
  local shared = math.max(0, width) * math.max(0, height)
  return shared / (a.width * a.height + b.width * b.height - shared)
end

local function any_color()
  return { T.random(), T.random(), T.random() }
end

--- Each draws a thing of about the given size, and returns its box.
local KINDS = {
  function(canvas, center, width)
    canvas:circle(center, width / 2, { fill = any_color() })
    return drawing.box(center, width, width), "discs"
  end,
  function(canvas, center, width, height)
    canvas:polygon(drawing.corners(center, width, height), { fill = any_color() })
    return drawing.box(center, width, height), "rectangles"
  end,
  function(canvas, center, width, height)
    local box = assert(view.clip(drawing.box(center, width, height), drawing.SIZE))
    canvas:image(T.image(arg[math.floor(T.random(3, #arg + 1))]), box)
    return box, "photographs"
  end,
}

local rows = {}
for position = 1, 60 * #KINDS do
  local gray, center = T.random(0.2, 0.8), { x = T.random(70, 250), y = T.random(70, 170) }
  local canvas = drawing.ground { gray, gray, gray }
  local box, kind = KINDS[position % #KINDS + 1](canvas, center, T.random(12, 110), T.random(12, 110))
  local winner = drawing.first_winner(canvas:pixels())
  rows[position] = { kind = kind, overlap = winner and overlap(winner.box, box) or 0 }
end

local truth, g = require("tectum.truth").new(boxes), T.gaze { camera = video }
g:on("winner", function(winner)
  local frame = g:frame().index
  if truth:hit(frame, winner) then
    rows[#rows + 1] = { kind = "the video's target", overlap = overlap(winner.box, truth:box(frame)) }
  end
end):run()

for _, kind in ipairs { "discs", "rectangles", "photographs", "the video's target" } do
  T.expect("median overlap: " .. kind, results.new(rows):where({ kind = kind }):median("overlap"), ">=", 0.5)
end
