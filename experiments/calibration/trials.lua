--- What the calibration experiments share: their arguments, their rigs, and how they count and judge.
local T = require("tectum")
local tables = require("tectum.tables")
local merge = tables.merge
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
  return T.sweep({ scene = trials.scenes, seed = T.range(trials.seeds) }, function(p)
    return { trial(p.scene, 1000 * tables.find(trials.scenes, p.scene) + p.seed) } -- Each scene gets other rigs.
  end)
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

--- States what a column's median and its worst value may be.
---@param rows tectum.Results
---@param column string
---@param limits { median: number?, worst: number? }
function trials.judge(rows, column, limits)
  local values = rows:trials(column)
  local worst = math.max(tables.unpack(values))
  print(("%-44s median %6.2f   worst %6.2f"):format(column, rows:median(column), worst))
  if limits.median then
    T.expect(column .. ", median", values, "<=", limits.median)
  end
  if limits.worst then
    T.expect(column .. ", worst", worst, "<=", limits.worst)
  end
end

return trials
