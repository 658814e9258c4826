local data = require("spec.support.data")
local program = require("spec.support.program")
local unpack = require("tectum.tables").unpack

local assert_passes = program.assert_experiment_passes

describe("on Middlebury's pairs", function()
  it("stereo and flow are no worse than OpenCV's", function()
    assert_passes({ "matching.lua" }, data.folder)
  end)
end)

describe("on the panoramas", function()
  local panoramas = data.files("panoramas", ".jpg")

  for _, name in ipairs { "prism", "accuracy", "gate" } do
    it("Rodemann et al.'s result holds: " .. name, function()
      assert_passes({ "papers/rodemann_" .. name .. ".lua", "--set", "seed=1" }, unpack(panoramas))
    end)
  end

  for _, name in ipairs { "recovery", "adversity", "tracking" } do
    it("the geometric learner passes its test of " .. name, function()
      assert_passes({ "calibration/" .. name .. ".lua" }, 1, unpack(panoramas))
    end)
  end
end)
