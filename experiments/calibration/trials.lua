--- What the calibration experiments share: their arguments, their rigs, and how they count and judge.
local T = require("tectum")
local merge = require("tectum.tables").merge
local results = require("tectum.results")
local trials = {}

local STAYS_FOR = 5 -- Saccades for which the map error must stay low.

trials.seeds = tonumber(arg[1] or 2)
trials.scenes = { "room" }
for position = 2, #arg do
  trials.scenes[position] = arg[position]
end

--- A gaze on a rig, with one eye unless the settings' camera says otherwise.
---@param rig fun(seed: integer): table, table
---@param scene string
---@param seed integer
---@param settings table?
---@return tectum.Gaze
function trials.gaze(rig, scene, seed, settings)
  settings = settings or {}
  local camera, head = rig(seed)
  camera = merge({ scene = scene, stereo = false }, camera, settings.camera)
  return T.gaze(merge(settings, { camera = camera, head = head, seed = seed }))
end

--- Runs a trial for every scene and seed, and gathers the rows that it returns.
---@param trial fun(scene: string, seed: integer): table
---@return tectum.Results
function trials.run(trial)
  local rows = {}
  for position, scene in ipairs(trials.scenes) do
    for seed = 1, trials.seeds do
      rows[#rows + 1] = merge(trial(scene, 1000 * position + seed), { scene = scene, seed = 1000 * position + seed })
    end
  end
  return results.new(rows)
end

--- The true map error, through the prism if one is on.
---@param g tectum.Gaze
---@return number
function trials.map_error(g)
  return g.camera:map_error {
    aim = function(_, point, pose)
      local y = g:get("prism") and g.camera.height - 1 - point.y or point.y
      return g.learner:aim({ x = point.x, y = y }, pose)
    end,
  }
end

--- The saccades that it takes until the map error is under a limit and stays there; 99 for never.
---@param g tectum.Gaze
---@param limit_px number
---@return integer
function trials.saccades_until(g, limit_px)
  local last_bad = 0
  for count = 1, 40 do
    g:run { saccades = 1 }
    last_bad = trials.map_error(g) < limit_px and last_bad or count
    if count - last_bad >= STAYS_FOR then
      return last_bad + 1
    end
  end
  return 99
end

local missed = {}

--- Prints a column's median and worst value beside their limits.
---@param rows tectum.Results
---@param column string
---@param limits { median: number?, worst: number? }
function trials.judge(rows, column, limits)
  local worst = rows.rows[1]
  for _, row in ipairs(rows.rows) do
    worst = row[column] > worst[column] and row or worst
  end
  local median = assert(rows:median(column))
  local holds = median <= (limits.median or median) and worst[column] <= (limits.worst or worst[column])
  local template = "%-44s median %6.2f (%4s)  worst %6.2f (%4s) at seed %d  %s"
  local verdict = holds and "ok" or "MISSED"
  print(template:format(column, median, limits.median or "-", worst[column], limits.worst or "-", worst.seed, verdict))
  missed[#missed + 1] = not holds and column or nil
end

--- Fails the script if a limit was missed.
function trials.conclude()
  assert(#missed == 0, "missed: " .. table.concat(missed, "; "))
end

return trials
