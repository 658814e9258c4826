--- The set-up of Rodemann, Joublin and Goerick 2006, which its reproductions share.
local T = require("tectum")
local setup = {}

--- The panoramas named after `--`; by default the built-in room.
setup.scenes = { arg[1] or "room" }
for position = 2, #arg do
  setup.scenes[position] = arg[position]
end

--- One eye, 348x256, on a head with steps of a degree and no other faults.
---@param trial { scene: string, seed: integer }
---@param learner string|table
---@param schedule table[]?
---@return tectum.Gaze
function setup.gaze(trial, learner, schedule)
  return T.gaze {
    camera = { "sim", scene = trial.scene, stereo = false, movers = false },
    head = { "sim", step = 1 },
    faults = false,
    learner = learner,
    seed = trial.seed,
    schedule = schedule,
  }
end

return setup
