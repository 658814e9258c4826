--- Fits the constants of the viewing model for the highest NSS, and says by five-fold cross-validation how well
--- such a fit does on images that it has not seen.
---
---     tectum run experiments/viewing/fit.lua -- IMAGES FIXATIONS.csv [IMAGES FIXATIONS.csv]...
local T = require("tectum")
local errors = require("tectum.errors")
local fields = require("tectum.viewing").fields
local study = require("study")
local tables = require("tectum.tables")

local FOLDS = 5
local LEAST_GAIN = 0.001 -- Of NSS. A step that gains less would fit noise.

-- The search starts from plain values, not from the defaults, which have seen every image.
-- No weight may reach 0, or the model would be blind to what only that one sees.
local SEARCH = {
  { name = "center", start = 4, step = 0.5 },
  { name = "corners", start = 1, step = 0.25 },
  { name = "edges", start = 0, step = 0.25 },
  { name = "power", start = 1, step = 0.25 },
  { name = "foliage", start = 1, step = 0.25, least = 0.25 },
  { name = "intensity", start = 1, step = 0.25, least = 0.25 },
  { name = "orientation", start = 1, step = 0.25, least = 0.25 },
  { name = "blur", start = 4, step = 1 },
}

if #arg == 0 or #arg % 2 == 1 then
  errors.usage("give a folder of images and a table of fixations for each study, after --")
end
local studies = {}
for i = 1, #arg, 2 do
  local views = study.read(arg[i], arg[i + 1])
  if #views < FOLDS then
    errors.usage("%s names %s images; cross-validation needs at least %s", arg[i + 1], #views, FOLDS)
  end
  for position, view in ipairs(views) do
    view.image, view.fold = T.image(view.path), position % FOLDS + 1
    T.metrics(T.map(view.image.width, view.image.height), view.fixations) -- Refuses another resolution.
    view.counts = T.map(view.image.width, view.image.height)
    for _, point in ipairs(view.fixations) do
      local x, y = math.floor(point.x + 0.5), math.floor(point.y + 0.5)
      if x >= 0 and y >= 0 and x < view.image.width and y < view.image.height then
        view.counts:set(x, y, view.counts:get(x, y) + 1)
      end
    end
    view.count = view.counts:sum()
  end
  studies[#studies + 1] = views
end

local function describe(constants)
  local words = {}
  for i, axis in ipairs(SEARCH) do
    words[i] = ("%s = %g"):format(axis.name, constants[axis.name])
  end
  return table.concat(words, ", ")
end

--- The NSS alone, which takes a fraction of the time of T.metrics.
local function nss(map, view)
  local mean = map:mean()
  local variance = (map * map):mean() - mean * mean
  return variance > 0 and ((map * view.counts):sum() / view.count - mean) / math.sqrt(variance) or 0
end

local known = {} -- The folds' searches take many of the same steps.

local function score(constants, view)
  local key = describe(constants)
  known[key] = known[key] or {}
  known[key][view] = known[key][view] or nss(T.saliency(view.image, { model = "viewing", viewing = constants }), view)
  return known[key][view]
end

--- Halfway between the mean of the studies and the worst of them, since one setting must serve all.
local function training_score(constants, held_out)
  local total, worst = 0, math.huge
  for _, views in ipairs(studies) do
    local sum, count = 0, 0
    for _, view in ipairs(views) do
      if view.fold ~= held_out then
        sum, count = sum + score(constants, view), count + 1
      end
    end
    total, worst = total + sum / count, math.min(worst, sum / count)
  end
  return (total / #studies + worst) / 2
end

--- Steps along one axis for as long as that helps.
local function climb(constants, axis, step, held_out)
  local name = axis.name
  local moved = tables.merge(constants, { [name] = constants[name] + step })
  local is_allowed = moved[name] >= (axis.least or fields[name].min) and moved[name] <= fields[name].max
  if is_allowed and training_score(moved, held_out) > training_score(constants, held_out) + LEAST_GAIN then
    return climb(moved, axis, step, held_out)
  end
  return constants
end

local function fit(held_out)
  local constants = {}
  for _, axis in ipairs(SEARCH) do
    constants[axis.name] = axis.start
  end
  repeat
    local before = constants
    for _, axis in ipairs(SEARCH) do
      constants = climb(climb(constants, axis, axis.step, held_out), axis, -axis.step, held_out)
    end
  until constants == before
  return constants
end

local fits = {}
for fold = 1, FOLDS do
  fits[fold] = fit(fold)
  print(("without fold %d: %s"):format(fold, describe(fits[fold])))
end
local final = fit(nil)
print(("with all images: %s\n"):format(describe(final)))

for i, views in ipairs(studies) do
  local held_out, squares, fitted = 0, 0, 0
  for _, view in ipairs(views) do
    local unseen = score(fits[view.fold], view)
    held_out, squares = held_out + unseen / #views, squares + unseen * unseen / #views
    fitted = fitted + score(final, view) / #views
  end
  local standard_error = math.sqrt((squares - held_out * held_out) / (#views - 1))
  print(("%s: NSS %.3f +- %.3f held out, %.3f fitted"):format(arg[2 * i], held_out, standard_error, fitted))
end
