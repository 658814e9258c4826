--- Rodemann, Joublin and Goerick 2006: learning from a random map, a prism (Fig. 3), the accuracy after 1000
--- saccades, and the motion gate (Fig. 4).
---
---     tectum run experiments/papers/rodemann.lua -- [SEEDS [PANORAMA...]]
local T = require("tectum")
local results = require("tectum.results")

local seeds = tonumber(arg[1] or 2)
local scenes = { arg[2] or "room", select(3, ...) }

--- The paper's head: one eye, steps of a degree, and no other faults.
---@param scene string
---@param seed integer
---@param schedule table[]
---@return tectum.Gaze
local function papers_gaze(scene, seed, schedule)
  return T.gaze {
    camera = { "sim", scene = scene, stereo = false, movers = false, faults = false },
    head = { "sim", step = 1, faults = false },
    learner = "rodemann",
    seed = seed,
    schedule = schedule,
  }
end

local rows = {}

---@param g tectum.Gaze
---@param saccades integer
---@param labels table
local function collect(g, saccades, labels)
  for _, row in ipairs(g:run { saccades = saccades }.rows) do
    row.scene, row.condition = labels.scene, labels.condition
    rows[#rows + 1] = row
  end
end

-- Our check of each match (`verify`) also rejects what movers spoil, so it is off here: the gate stands alone.
local WITH_MOVERS = { frozen = { learn = false }, gate = { learn = true }, ["no gate"] = { ["learner.gate"] = false } }

for _, scene in ipairs(scenes) do
  for seed = 1, seeds do
    local prism = { { saccades = 100, prism = "flip_y" }, { saccades = 150, prism = false } }
    collect(papers_gaze(scene, seed, prism), 1000, { scene = scene, condition = "prism" })
    for _, condition in ipairs({ "frozen", "gate", "no gate" }) do
      local g = papers_gaze(scene, seed, {
        { saccades = 150, every = 20, ["camera.movers"] = 0.3 },
        { saccades = 160, every = 20, ["camera.movers"] = false },
      })
      g:run { saccades = 150 }
      g:set { ["learner.verify"] = false }:set(WITH_MOVERS[condition])
      collect(g, 150, { scene = scene, condition = condition })
    end
  end
end

local MEASURES = {
  { "saccades 80-100", "prism", 80, 100 },
  { "prism on, 140-150", "prism", 140, 150 },
  { "prism off, 190-200", "prism", 190, 200 },
  { "saccades 900-1000", "prism", 900, 1000 },
  { "movers, frozen map", "frozen", 200, 300 },
  { "movers, gate", "gate", 200, 300 },
  { "movers, no gate", "no gate", 200, 300 },
}

local all, medians = results.new(rows), {}
print("Median true error in px: over all scenes, then in each")
for position, measure in ipairs(MEASURES) do
  local chosen = all:where { condition = measure[2], n = T.range(measure[3], measure[4]) }
  medians[position] = chosen:median("true_error")
  io.write(("%-20s %6.1f  |"):format(measure[1], medians[position]))
  for _, scene in ipairs(scenes) do
    io.write((" %6.1f"):format((chosen:where { scene = scene }:median("true_error"))))
  end
  print()
end

assert(medians[1] <= 20 and medians[4] <= 10, "the learner is less accurate than the paper's")
assert(medians[2] <= 25 and medians[3] <= 25, "the learner did not readapt in 50 saccades")
assert(medians[6] <= 1.2 * medians[5] and medians[7] > 1.2 * medians[5], "the gate made no difference")
