local data = require("spec.support.data")
local files = require("spec.support.files")
local program = require("spec.support.program")
local unpack = require("tectum.tables").unpack

-- Each experiment fails by itself if it misses its targets.
local function assert_passes(script, ...)
  local out = files.folder()
  local output, status = program.run(".", "run", "experiments/" .. script, "--out", out, "--", ...)
  files.remove(out)
  assert.equal(0, status, output)
end

describe("on Middlebury's pairs", function()
  it("stereo and flow are no worse than OpenCV's", function()
    assert_passes("matching.lua", data.folder)
  end)
end)

describe("on the panoramas", function()
  local panoramas = data.files("panoramas", ".jpg")

  it("Rodemann et al.'s learner meets the paper's figures", function()
    assert_passes("papers/rodemann.lua", 1, unpack(panoramas))
  end)

  for _, name in ipairs { "recovery", "adversity", "tracking" } do
    it("the geometric learner passes its test of " .. name, function()
      assert_passes("calibration/" .. name .. ".lua", 1, unpack(panoramas))
    end)
  end
end)
