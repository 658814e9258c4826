--- Conjunction search: one red vertical bar among red horizontal and green vertical ones. The target is boxed in
--- one array and looked for in another.
---
---     tectum run experiments/search/conjunction.lua -- [ARRAYS]
local T = require("tectum")
local drawing = require("drawing")
local results = require("tectum.results")
local view = require("tectum.view")

local RED, GREEN, GRAY = { 0.8, 0.16, 0.16 }, { 0.16, 0.8, 0.16 }, { 0.5, 0.5, 0.5 }
local COLUMNS, ROWS, JITTER, LONG, SHORT = 6, 5, 6, 20, 5

local function array()
  local canvas, odd, place = drawing.ground(GRAY), math.floor(T.random(0, COLUMNS * ROWS)), nil
  for i = 0, COLUMNS * ROWS - 1 do
    local center = {
      x = (i % COLUMNS + 0.5) * drawing.SIZE.width / COLUMNS + T.random(-JITTER, JITTER),
      y = (math.floor(i / COLUMNS) + 0.5) * drawing.SIZE.height / ROWS + T.random(-JITTER, JITTER),
    }
    local is_red = i == odd or T.random() < 0.5
    local is_vertical = i == odd or not is_red
    local corners = drawing.corners(center, is_vertical and SHORT or LONG, is_vertical and LONG or SHORT)
    canvas:polygon(corners, { fill = is_red and RED or GREEN })
    place = i == odd and center or place
  end
  return canvas:pixels(), place
end

local rows = {}
for position = 1, tonumber(arg[1] or 100) do
  local cue, cue_place = array()
  local image, place = array()
  local function is_first(settings)
    local winner = drawing.first_winner(image, settings)
    return winner ~= nil and view.distance(winner, place) <= 16
  end
  local tight = T.target(cue, drawing.box(cue_place, SHORT, LONG))
  rows[position] = {
    bottom_up = is_first(),
    learned = is_first { target = tight },
    loose = is_first { target = T.target(cue, drawing.box(cue_place, 1.5 * LONG, 1.5 * LONG)) },
    featuregate = is_first { target = tight, guidance = "featuregate" },
  }
end
local found = results.new(rows)

print(("first fixation on the target, bottom-up: %.3f"):format(found:mean("bottom_up")))
T.expect("learned", found:mean("learned"), ">=", 0.95)
T.expect("learned, from a loose box", found:mean("loose"), ">=", 0.95)
T.expect("FeatureGate", found:mean("featuregate"), ">=", 0.95)
