local paths = require("tectum.paths")
local program = require("spec.support.program")

describe("the example", function()
  for _, name in ipairs(paths.list("experiments/examples")) do
    it(name .. " meets its expectations", function()
      local is_sweep = require("spec.support.files").read("experiments/examples/" .. name):find("T.sweep", 1, true)
      program.assert_experiment_passes { "examples/" .. name, is_sweep and "--set=seed=1" or nil }
    end)
  end
end)
