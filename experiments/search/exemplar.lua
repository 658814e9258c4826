--- Finds a thing in another picture, from one boxed example. The table has a row for each pair, with the columns
--- cue_image, cue_x, cue_y, cue_w, cue_h, image, x, y, w and h.
---
---     tectum run experiments/search/exemplar.lua -- PAIRS.csv IMAGE_FOLDER
local T = require("tectum")
local csv = require("tectum.csv")
local results = require("tectum.results")

local COLUMNS = { "cue_image", "cue_x", "cue_y", "cue_w", "cue_h", "image", "x", "y", "width", "height" }

local path, folder = assert(arg[1], "give a table of pairs"), assert(arg[2], "give the folder of images") .. "/"
local pairs_ = csv.read(path, COLUMNS, { cue_image = true, image = true })

local function peaks_in(map, box)
  local peak = map:peak() or { x = -1, y = -1 }
  return peak.x >= box.x and peak.x < box.x + box.width and peak.y >= box.y and peak.y < box.y + box.height
end

local function attention_on(image, target)
  local attention = T.attention { target = target }
  attention:step { image = image }
  return attention
end

local rows = {}
for position, pair in ipairs(pairs_) do
  local box = { x = pair.cue_x, y = pair.cue_y, width = pair.cue_w, height = pair.cue_h }
  local target, image = T.target(T.image(folder .. pair.cue_image), box), T.image(folder .. pair.image)
  local unrelated = pairs_[(position + math.floor(#pairs_ / 2)) % #pairs_ + 1]
  local attention = attention_on(image, target)
  rows[position] = {
    saliency = peaks_in(T.saliency(image, { target = target, topdown = 1 }), pair),
    topdown = peaks_in(attention:map("topdown"), pair),
    featuregate = peaks_in(T.saliency(image, { target = target, topdown = 1, guidance = "featuregate" }), pair),
    bottom_up = peaks_in(T.saliency(image), pair),
    present = attention:find() ~= nil,
    absent = attention_on(T.image(folder .. unrelated.image), target):find() == nil,
  }
end
local found = results.new(rows)

print(("peak in the box: bottom-up %.3f, FeatureGate %.3f"):format(found:mean("bottom_up"), found:mean("featuregate")))
print(
  ("said present %.3f; said absent from an unrelated picture %.3f"):format(found:mean("present"), found:mean("absent"))
)
T.expect("peak of T.saliency in the box", found:mean("saliency"), ">=", 0.8)
T.expect("peak of the topdown map in the box", found:mean("topdown"), ">=", 0.8)
