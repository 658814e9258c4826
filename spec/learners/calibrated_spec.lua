local T = require("tectum")

describe("the calibrated learner", function()
  local function new(given)
    return T.learner(require("tectum.tables").merge({ "calibrated", width = 348, height = 256 }, given))
  end

  it("turns by half the view for the image's edge", function()
    local pose = new({ fov = 70 }):aim({ x = 347.5, y = 127.5 }, { pan = 10, tilt = 0 })
    assert.near(45, pose.pan, 1e-9)
    assert.near(0, pose.tilt, 1e-9)
  end)

  it("centers any point from any pose, as the simulator judges it", function()
    local camera, learner = require("tectum.cameras.sim").new({ fov = 64, faults = false }), new()
    learner:set("fov", 64)
    for _, tilt in ipairs({ -55, 0, 30, 80 }) do
      for _, point in ipairs({ { x = 0, y = 0 }, { x = 300.25, y = 200.5 }, { x = 173.5, y = 255 } }) do
        local from = { pan = -20, tilt = tilt }
        assert.near(0, camera:miss(point, from, learner:aim(point, from)), 1e-3)
      end
    end
  end)

  it("aims the fovea, not the optical axis", function()
    local from = { pan = 5, tilt = 25 }
    local still = new({ fx = 300, fy = 350, cx = 100, cy = 160 }):aim({ x = 173.5, y = 127.5 }, from)
    assert.near(from.pan, still.pan, 1e-9)
    assert.near(from.tilt, still.tilt, 1e-9)
    local raised = new({ fx = 300, fy = 100, cy = 227.5 }):aim({ x = 173.5, y = 227.5 }, from)
    assert.near(25 - 45, raised.tilt, 1e-9)
  end)

  it("comes as near as it can to a pole that an offset fovea cannot reach", function()
    assert.near(90, new({ cx = 0 }):aim({ x = 0, y = 127.5 }, { pan = 0, tilt = 90 }).tilt, 1e-6)
  end)

  it("says that it is fixed", function()
    local image = T.image({ width = 2, height = 1, format = "gray", data = "ab" })
    local frames, pose = { image, image }, { pan = 0, tilt = 0 }
    local lesson = new({ width = 2, height = 1 }):observe({ from = pose, to = pose, before = frames, after = frames })
    assert.same({ learned = false, reason = "fixed", confidence = 0 }, lesson)
  end)
end)
