--- Scores a saliency model on a folder of images and a table of fixations, beside a centered Gaussian.
---
---     tectum run experiments/viewing/score.lua --set model=viewing -- IMAGES FIXATIONS.csv [SCORES.csv]
local T = require("tectum")
local errors = require("tectum.errors")
local results = require("tectum.results")
local study = require("study")

local METRICS = { "auc", "shuffled_auc", "nss", "cc", "kl", "sim" }

if not arg[2] then
  errors.usage("give a folder of images and a table of fixations, after --")
end
local views = study.read(arg[1], arg[2])
for _, view in ipairs(views) do
  local image = T.image(view.path)
  view.width, view.height = image.width, image.height
end

--- The fixations on every other image, scaled to this one.
local function others_of(view)
  local others = {}
  for _, other in ipairs(views) do
    local across, down = view.width / other.width, view.height / other.height
    for _, point in ipairs(other ~= view and other.fixations or {}) do
      others[#others + 1] = { x = (point.x + 0.5) * across - 0.5, y = (point.y + 0.5) * down - 0.5 }
    end
  end
  return others[1] and others
end

local function score(name, map, view, others)
  local ok, row = pcall(T.metrics, map, view.fixations, { others = others })
  if not ok then
    errors.raise(row.kind, "%s in %s: %s", view.name, arg[2], row.message)
  end
  row.image, row.map = view.name, name
  return row
end

local rows, times = {}, {}
for _, view in ipairs(views) do
  local others, image = others_of(view), T.image(view.path)
  local start = T.clock()
  local map = T.saliency(image)
  times[#times + 1] = { ms = 1000 * (T.clock() - start) }
  rows[#rows + 1] = score("model", map, view, others)
  rows[#rows + 1] = score("center", study.center(view), view, others)
end
local scores = results.new(rows, { "image", "map", "auc", "shuffled_auc", "nss", "cc", "kl", "sim" })

local function print_row(label, cell)
  local cells = { ("%-12s"):format(label) }
  for i, metric in ipairs(METRICS) do
    cells[i + 1] = ("%13s"):format(cell(metric))
  end
  print(table.concat(cells))
end

print_row(#views .. " images", tostring)
for _, name in ipairs { "model", "center" } do
  print_row(name, function(metric)
    local mean = scores:where({ map = name }):mean(metric)
    return mean and ("%.3f"):format(mean) or "-"
  end)
end
io.stderr:write(("The model took %.2f ms an image (median).\n"):format(results.new(times):median("ms")))
if arg[3] then
  scores:save(arg[3])
end
