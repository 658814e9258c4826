local T = require("tectum")
local merge = require("tectum.tables").merge
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local function gaze(camera, settings)
  return T.gaze(merge({ camera = merge({ "sim", stereo = false, movers = false }, camera), head = "sim" }, settings))
end

describe("a gaze whose camera is late", function()
  local STRIPES = T.image { width = 600, height = 300, format = "gray", data = ("\60\60\60\200\200\200"):rep(30000) }

  for name, camera in pairs {
    ["by nothing"] = { latency = 0 },
    ["by 80 ms"] = { latency = 0.08 },
    ["by half a second, in heavy noise"] = { latency = 0.5, noise = 8 },
    ["without noise, among movers"] = { latency = 0.2, noise = 0, movers = 0.7 },
    ["and drops frames"] = { latency = 0.15, drops = 0.3 },
    ["in front of stripes"] = { latency = 0.3, scene = STRIPES },
    ["in the dark"] = { latency = 0.3, light = 0 },
  } do
    it(name .. " never shows the learner a frame exposed during a move", function()
      local exposed_s, saccades = {}, 0
      local g
      local function assert_at_rest(images)
        local first, last = exposed_s[images[1]] - 0.012, exposed_s[images[2]] + 0.012
        for time = first, last, 0.004 do
          assert.near(0, view.turn(g.head:true_pose(time), g.head:true_pose(last)), 0.1) -- Ringing dies slowly.
        end
        return g.head:true_pose(last)
      end
      local spy = T.learner { "calibrated", width = 348, height = 256 }
      local learner = {
        aim = function(_, point, pose)
          return spy:aim(point, pose)
        end,
        observe = function(_, seen)
          saccades = saccades + 1
          assert.near(0, view.turn(assert_at_rest(seen.after), g.head:true_pose(g.head.clock.now + 1)), 0.1)
        end,
      }
      g = gaze(camera, { learner = learner })
      local read = g.camera.read
      g.camera.read = function(self)
        local frame = read(self)
        exposed_s[frame.image] = frame.time - camera.latency
        return frame
      end
      g:run { saccades = 6 }
      assert.equal(6, saccades)
    end)
  end

  it("calibrates, and finds out by how much", function()
    local g = gaze { latency = 0.2 }
    assert.near(0, g:run { saccades = 14 }:where { n = T.range(8, 14) }:median("true_error"), 1.5)
    local status = g:status()
    assert.near(0.2, status.latency, 1 / 30)
    assert.near(50, status.learner.fov, 1)
    local unlearned = 0
    for _, count in pairs(status.reasons) do
      unlearned = unlearned + count
    end
    assert.equal(14, status.learned + unlearned)
  end)

  for _, latency in ipairs { 0.5, 0.9 } do
    it(("catches up when the latency jumps to %s s"):format(latency), function()
      local g = gaze({}, { schedule = { { saccades = 8, camera = { latency = latency } } } })
      assert.near(0, g:run({ saccades = 24 }):where({ n = T.range(20, 24) }):median("true_error"), 1.5)
      assert.near(latency, g:status().latency, 1 / 30)
    end)
  end

  it("waits out a move that the script made behind its back", function()
    local g = gaze({ latency = 0.2, noise = 0, faults = false }, { policy = false, faults = false })
    g:wait(0.2)
    g.head:move { pan = 20, tilt = 0 }
    g:wait(0.1)
    local row = g:look { x = 200, y = 100 }
    assert.is_true(row.time > 0.2 + 0.1 + 0.2)
  end)
end)

describe("the policies", function()
  it("make a corrective saccade when a target lands too far off", function()
    local settings = { learner = { "calibrated", fov = 44 }, policy = { "salient", correct = 4 }, faults = false }
    local rows, corrections = gaze({}, settings):run { saccades = 12 }.rows, 0
    for n, row in ipairs(rows) do
      if row.channel == "correction" then
        corrections = corrections + 1
        assert.is_true(rows[n - 1].true_error > 3 and row.true_error < 0.3 * rows[n - 1].true_error)
      end
    end
    assert.is_true(corrections >= 4)
  end)

  it("pursue a target at 10 degrees a second, and keep the head's turn out of the motion channel", function()
    local g = gaze({ target = { speed = 10 } }, { learner = "calibrated", policy = "pursue" })
    g:run { seconds = 2.5 }
    local start, saccades, on_target = g.head:pose(), #g.rows, 0
    g:on("frame", function(frame)
      local target = g.camera:objects(frame.source)[1]
      assert.near(0, view.distance(target, view.fovea(frame.image)), 10)
      local peak = g:map("motion"):peak()
      on_target = on_target + (peak and view.distance(peak, target) < 16 and 1 or 0)
    end)
    g:run { frames = 90 }
    assert.equal(saccades, #g.rows)
    assert.is_true(view.turn(start, g.head:pose()) > 10)
    assert.is_true(on_target >= 80)
  end)

  it("make short looks when a much longer lens leaves two views nothing in common", function()
    local g = gaze({ fov = 70 }, { faults = false, schedule = { { saccades = 10, camera = { zoom = 4 } } } })
    g:run { saccades = 19 }
    assert.near(0, g.camera:map_error(g.learner), 3)
  end)

  it("make one after four saccades that motion spoiled, and soon give that up", function()
    local g = gaze({}, { faults = false })
    g:run { saccades = 6 }
    function g.learner.observe()
      return { learned = false, reason = "motion" }
    end
    local rows = g:run({ saccades = 10 }).rows
    assert.is_nil(rows[5].x)
    assert.near(0.12 * 50, math.sqrt((rows[5].pan - rows[4].pan) ^ 2 + (rows[5].tilt - rows[4].tilt) ^ 2), 1)
    assert.is_number(rows[10].x)
  end)

  it("look around toward a prior's region that is out of view", function()
    local g = gaze({}, { learner = "calibrated", prior = { pan = { min = 45 } } })
    assert.is_true(g:run({ saccades = 4 }).rows[4].pan > 44)
  end)

  it("look at winners with a head that only pans", function()
    local g = gaze({}, { learner = "calibrated", head = { "sim", tilt = { min = 0, max = 0 } } })
    assert.is_number(g:run({ saccades = 1 }).rows[1].x)
  end)

  it("steer a second eye along, as converged as it was", function()
    local g = gaze({}, { right_head = "sim", learner = "calibrated", faults = false })
    g:look { pan = 0, tilt = 0, right = { pan = -2, tilt = 0 } }
    g:steer { pan = 5, tilt = 3 }
    g:wait(0.3)
    assert.near(0, view.turn({ pan = 3, tilt = 3 }, g.right_head:pose()), 0.05)
  end)

  it("glance with both eyes, which converge on the target", function()
    local g = gaze({}, { right_head = "sim", learner = "calibrated", policy = "glance", faults = false })
    local results = g:run { saccades = 12 }
    assert.near(0, results:median("true_error"), 1)
    assert.near(0, results:median("right_true_error"), 1)
    for _, row in ipairs(results.rows) do
      assert.is_true(row.x and row.right_pan < row.pan or row.right_pan == 0)
    end
  end)
end)

describe("attention on a head that turns past a blank wall", function()
  it("sees a thing that it follows as moving", function()
    local attention = T.attention { learner = T.learner { "calibrated", width = 320, height = 240 } }
    local image = stimuli.scene({ stimuli.disc(159.5, 119.5, 24) })
    for index = 0, 1 do
      attention:step { image = image, pose = { pan = 0.4 * index, tilt = 0 } }
    end
    assert.near(0, view.distance(attention:map("motion"):peak(), view.fovea(image)), 4)
  end)
end)
