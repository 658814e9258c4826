--- The script of `tectum demo`: Rodemann et al.'s experiment, on the simulator. Its argument is a photograph, if any.
local T = require("tectum")
local figure = require("tectum.figure")
local painter = require("tectum.overlay").new()

local scene = arg[1]
local SHOWN, SUMMED_UP = 6, 10 -- Saccades at the start and at the end of a stage.
local STAGE_SACCADES = 25
local STAGES = {
  { title = "From a random map", prism = false },
  { title = "Image upside down", prism = "flip_y" },
  { title = "Upright again", prism = false },
}

---@param error number?
---@return string
local function cell(error)
  return error and ("%7.1f"):format(error) or "      -"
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

local schedule = {}
for done = 1, #STAGES - 1 do
  schedule[done] = { saccades = done * STAGE_SACCADES, prism = STAGES[done + 1].prism }
end
local g = T.gaze {
  camera = { "sim", scene = scene },
  head = "sim",
  schedule = schedule,
  record = { overlay = T.output("gaze.mp4") },
}

print(("A simulated head looks around %s."):format(scene or "a room"))
print("It picks its own targets and learns to aim at them. How far each lands from the center, in pixels:\n")
print(("  %-18s%7d%7d%7d%7d%7d%7d   last %d"):format("Saccade", 1, 2, 3, 4, 5, 6, SUMMED_UP))
local pictures = {}
g:on("winner", function(winner) -- The first winner of each stage, with the saliency that chose it.
  local frame, stage = assert(g:frame()), math.floor(#g.rows / STAGE_SACCADES) + 1
  if STAGES[stage] and stage == #pictures + 1 then
    local image = painter:draw { image = frame.image, saliency = g:map("saliency"), winner = winner, fovea = true }
    pictures[stage] = { image = image, caption = STAGES[stage].title }
  end
end)
g:on("saccade", function(row)
  if row.n % STAGE_SACCADES == 0 then
    print_stage(STAGES[row.n / STAGE_SACCADES].title, g:results(row.n - STAGE_SACCADES + 1))
  end
end)
local results = g:run { saccades = #STAGES * STAGE_SACCADES }

results:plot { y = "true_error", log = true, title = "Where targets landed", file = T.output("error.svg") }
if pictures[1] then
  figure.strip { pictures = pictures, width = 600, title = "What the head saw", file = T.output("views.png") }
end
results:save(T.output("saccades.csv"))
g.learner:save(T.output("learner.json"))
print_findings(g)
local behind_prism = results:where { n = T.range(2 * STAGE_SACCADES - SUMMED_UP + 1, 2 * STAGE_SACCADES) }
T.expect("behind the prism it aims again, px", behind_prism:median("true_error"), "<", 25)
print("\nWhat it saw:      " .. T.output("gaze.mp4"))
print("Every saccade:    " .. T.output("saccades.csv"))
print("What it learned:  " .. T.output("learner.json"))
print("The script:       " .. T.output("script.lua"))
