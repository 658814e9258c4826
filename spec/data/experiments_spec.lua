local data = require("spec.support.data")
local program = require("spec.support.program")
local unpack = require("tectum.tables").unpack

local assert_passes = program.assert_experiment_passes

describe("on Middlebury's pairs", function()
  it("stereo and flow are no worse than OpenCV's", function()
    assert_passes({ "matching.lua" }, data.folder)
  end)
end)

describe("top-down search", function()
  local function clip(name)
    return data.folder .. "tracking/" .. name .. "/video.mp4", data.folder .. "tracking/" .. name .. "/boxes.csv"
  end
  local ball, ball_boxes = clip("ball")

  it("reproduces Ude et al.'s Table 1", function()
    assert_passes({ "papers/ude_topdown.lua" }, ball, ball_boxes)
  end)

  for name, arguments in pairs {
    fast = { clip("ball1") },
    exemplar = { data.folder .. "search/exemplar/pairs.csv", data.folder .. "search/exemplar/images" },
    conjunction = {},
    boxes = { ball, ball_boxes, unpack(data.files("fixations/scene/images", ".jpg")) },
    simulator = { 4, unpack(data.files("panoramas", ".jpg")) },
  } do
    it("passes its test of " .. name, function()
      assert_passes({ "search/" .. name .. ".lua" }, unpack(arguments))
    end)
  end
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
