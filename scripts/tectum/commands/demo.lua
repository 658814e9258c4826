--- tectum demo: Rodemann et al.'s experiment, on the simulator.
local T = require("tectum")
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local overrides = require("tectum.overrides")
local paths = require("tectum.paths")

local SHOWN, SUMMED_UP = 6, 10 -- Saccades at the start and at the end of a stage.
local STAGE_SACCADES = 25
local STAGES = {
  { title = "From a random map", prism = false },
  { title = "Image upside down", prism = "flip_y" },
  { title = "Upright again", prism = false },
}

--- A folder that holds no earlier demo.
---@param wanted string?
---@return string
local function new_folder(wanted)
  if wanted then
    paths.make_empty_folder(wanted, "demo")
    return wanted
  end
  local name, count = tostring(os.date("runs/%Y-%m-%d-%H%M%S-demo")), 1
  local folder = name
  while not paths.make_folder(folder) do
    count = count + 1
    folder = name .. "-" .. count
  end
  return folder
end

---@param error number?
---@return string
local function cell(error)
  return ("%7s"):format(error and base.format(error, 1) or "-")
end

---@param title string
---@param stage tectum.Results
local function print_stage(title, stage)
  local line = ("  %-18s"):format(title)
  for position = 1, SHOWN do
    line = line .. cell(stage.rows[position].true_error)
  end
  local last = stage.rows[#stage.rows].n
  print(line .. "   " .. cell((stage:where { n = T.range(last - SUMMED_UP + 1, last) }:median("true_error"))))
end

---@param g tectum.Gaze
local function print_findings(g)
  local status = g:status()
  local template = "\nIt learned from %d of %d saccades, in %.0f simulated seconds."
  print(template:format(status.learned, status.saccades, status.seconds))
  local found = status.learner
  if found and found.fov then
    template = "It was told nothing about its camera, and found a view of %.1f degrees and %.2f degrees of backlash."
    print(template:format(found.fov, found.backlash.pan))
  end
end

---@param options { scene: string?, out: string? }
return function(options)
  overrides.check_known(require("tectum.gaze.setup").schema)
  local settings = { camera = { "sim", scene = options.scene }, head = "sim", schedule = {} }
  for position, stage in ipairs(STAGES) do
    settings.schedule[position] = { saccades = (position - 1) * STAGE_SACCADES, prism = stage.prism }
  end
  local trial = T.gaze(settings) -- Refuses a bad scene or setting before a folder is made.
  if not (trial.camera.transfer and trial.head) then
    errors.usage("demo: the camera and the head must be the simulator's; for a video, use tectum saliency")
  end
  local folder = new_folder(options.out)
  settings.record = { overlay = folder .. "/gaze.mp4" }
  local g = T.gaze(settings)

  print(("A simulated head looks around %s."):format(options.scene or "a room"))
  print("It picks its own targets and learns to aim at them. How far each lands from the center, in pixels:\n")
  print(("  %-18s%7d%7d%7d%7d%7d%7d   last %d"):format("Saccade", 1, 2, 3, 4, 5, 6, SUMMED_UP))
  g:on("saccade", function(row)
    if row.n % STAGE_SACCADES == 0 then
      print_stage(STAGES[row.n / STAGE_SACCADES].title, g:results(row.n - STAGE_SACCADES + 1))
    end
  end)
  local finished, problem = pcall(g.run, g, { saccades = #STAGES * STAGE_SACCADES })
  g:results():save(folder .. "/saccades.csv")
  if not finished then
    error(problem, 0)
  end
  g.learner:save(folder .. "/learner.json")
  print_findings(g)
  print(("\nWhat it saw:      %s/gaze.mp4"):format(folder))
  print(("Every saccade:    %s/saccades.csv"):format(folder))
  print(("What it learned:  %s/learner.json"):format(folder))
end
