local Rig = require("spec.support.aiming")
local T = require("tectum")
local merge = require("tectum.tables").merge
local results = require("tectum.results")

local POINT, POSE = { x = 300, y = 40 }, { pan = 1, tilt = -7 }

local function trained(seed, options)
  local rig = Rig.new(seed, options)
  rig:run(14)
  return rig
end

local function panorama(level_at)
  local texels = {}
  for y = 0, 255 do
    for x = 0, 511 do
      texels[#texels + 1] = string.char(math.floor(level_at(x, y)))
    end
  end
  return T.image { width = 512, height = 256, format = "gray", data = table.concat(texels) }
end

local WALL = panorama(function()
  return 120
end)

local function worst(rows, column)
  local largest = 0
  for _, row in ipairs(rows) do
    largest = math.max(largest, row[column])
  end
  return largest
end

describe("the geometric learner", function()
  it("is the default", function()
    assert.equal("geometric", T.learner({ width = 40, height = 30 }).name)
  end)

  describe("from a cold start", function()
    it("aims any camera on any head within a pixel after five saccades", function()
      for seed = 1, 8 do
        local rig = Rig.new(seed)
        assert.same({ calibrated = false }, rig.learner:report())
        assert.is_true(rig:run(5)[5].map_error < 1)
        assert.is_true(results.new(rig:run(9)):median("map_error") < 0.15)
      end
    end)

    it("does so at other sizes, and in the room", function()
      for _, camera in ipairs {
        { width = 160, height = 120 },
        { width = 241, height = 427 },
        { width = 960, height = 540 },
        { scene = "room", stereo = false },
      } do
        assert.is_true(Rig.new(2, { camera = camera }):run(6)[6].map_error < 1)
      end
    end)

    it("copes with loose motors, parallax, a wavy lens and passers-by", function()
      for seed = 1, 3 do
        local rig = Rig.new(seed, { kind = "realistic" })
        assert.is_true(rig:run(10)[10].map_error < 2)
        assert.is_true(rig:run(20)[20].map_error < 1)
      end
    end)

    it("learns a wavy lens", function()
      assert.is_true(trained(3, { camera = { waviness = 3 } }):map_error() < 0.5)
    end)

    it("learns on a head that is still ringing", function()
      local rows = Rig.new(4, { head = { ringing = 0.15 } }):run(10)
      assert.is_true(rows[10].map_error < 2)
    end)

    it("probes inside the limits whatever the point, and gets out of a corner", function()
      local limits = { pan = { min = -8, max = 8 }, tilt = { min = -4, max = 4 } }
      local rig = Rig.new(1, { head = limits })
      local corner = { pan = 8, tilt = -4 }
      for _, point in ipairs { POINT, { x = -1e9, y = 1e9 }, { x = 173.5, y = 127.5 } } do
        local goal = rig.learner:aim(point, corner)
        assert.is_true(goal.pan > -8 and goal.pan < 7 and goal.tilt > -3 and goal.tilt < 4)
      end
      rig.head:move(corner)
      rig.head:wait()
      assert.is_true(rig:run(8)[8].map_error < 1)
    end)

    it("confirms nothing on a blank wall", function()
      local rig = Rig.new(1, { camera = { scene = WALL } })
      for _, row in ipairs(rig:run(6)) do
        assert.same({ false, "no texture" }, { row.learned, row.reason })
      end
      assert.is_false(rig.learner:report().calibrated)
    end)
  end)

  describe("after a change", function()
    for name, change in pairs {
      ["a mirror"] = { "camera", "mirror", true },
      ["a zoom"] = { "camera", "zoom", 1.3 },
      ["a roll"] = { "camera", "roll", 20 },
      ["a loss of gain"] = { "head", "gain_loss", 0.2 },
    } do
      it(("is surprised by %s, keeps its map meanwhile, and recovers"):format(name), function()
        local rig = trained(3, { camera = { roll = 0, mirror = false } })
        local before = rig.learner:aim(POINT, POSE)
        rig[change[1]]:set(change[2], change[3])
        local first = rig:run(1)[1]
        assert.same({ false, "surprise" }, { first.learned, first.reason })
        assert.same(before, rig.learner:aim(POINT, POSE))
        assert.is_true(first.map_error > 15)
        assert.is_true(rig:run(5)[5].map_error < 1)
      end)
    end

    it("follows one that is too small to surprise it", function()
      local rig = trained(1)
      rig.head:set("tilt_offset", 3)
      assert.is_true(rig:map_error() > 1)
      assert.is_true(rig:run(16)[16].map_error < 0.4)
    end)
  end)

  describe("once trained", function()
    local stripes = panorama(function(x)
      return 128 + 100 * math.sin(x * math.pi / 4)
    end)
    for name, keys in pairs {
      ["a blank wall"] = { scene = WALL },
      darkness = { light = 0 },
      stripes = { scene = stripes },
    } do
      it(("learns nothing from %s"):format(name), function()
        local rig = trained(2)
        local before = rig.learner:aim(POINT, POSE)
        for key, value in pairs(keys) do
          rig.camera:set(key, value)
        end
        for _, row in ipairs(rig:run(6)) do
          assert.same({ false, "no texture", 0 }, { row.learned, row.reason, row.confidence })
        end
        assert.same(before, rig.learner:aim(POINT, POSE))
      end)
    end

    for _, coherent in ipairs { false, true } do
      it(("sees past %s movers, and ignores them on a wall"):format(coherent and "coherent" or "scattered"), function()
        local rig = trained(4, { camera = { coherent = coherent } })
        rig.camera:set("movers", 0.7)
        local rows = rig:run(15)
        assert.is_true(#results.new(rows):where({ learned = true }).rows >= 5)
        assert.is_true(worst(rows, "map_error") < 0.3)
        rig.camera:set("scene", WALL)
        rows = rig:run(15)
        assert.is_true(#results.new(rows):where({ reason = "motion" }).rows >= 8)
        assert.is_true(worst(rows, "map_error") < 0.3)
      end)
    end

    it("is not misled by a scene that slides during each saccade and rests in between", function()
      local rig = trained(5)
      for n = 1, 30 do
        local saccade = rig:look()
        saccade.to = { pan = saccade.to.pan + 0.8, tilt = saccade.to.tilt + 0.1 * math.sin(n) }
        rig.learner:observe(saccade)
        assert.is_true(rig:map_error() < 0.5)
      end
    end)

    it("tells a stalled head or a frozen camera from a saccade", function()
      local rig = trained(1)
      local saccade = rig:look()
      assert.equal("no movement", rig.learner:observe(merge(saccade, { after = saccade.before })).reason)
      assert.equal("no movement", rig.learner:observe(merge(saccade, { to = saccade.from })).reason)
    end)

    it("finds no match between unrelated views", function()
      local rig = trained(1)
      local saccade = merge(rig:look(), { after = Rig.new(2):look().after })
      assert.same({ learned = false, reason = "no match", confidence = 0 }, rig.learner:observe(saccade))
    end)

    it("measures the true error, frozen or not, and learns without a point", function()
      local rig = trained(6)
      local before = rig.learner:report()
      rig.head:set("gain_loss", 0.1)
      local saccade, true_error = rig:look()
      local lesson = rig.learner:observe(merge(saccade, { learn = false }))
      assert.is_true(true_error > 3 and lesson.confidence > 0.8)
      assert.near(true_error, lesson.error, 0.3)
      assert.same({ "frozen", before }, { lesson.reason, rig.learner:report() })

      rig.head:set("gain_loss", 0)
      saccade = rig:look()
      saccade.point = nil
      lesson = rig.learner:observe(saccade)
      assert.same({ true }, { lesson.learned, lesson.reason, lesson.error })
    end)

    it("takes up the backlash", function()
      local limits = { min = -80, max = 80 }
      local head = { backlash = 0.6, gain = 1, pan = limits, tilt = limits }
      local rig = trained(7, { head = head, camera = { fov = 50 } }) -- The play is 4 px.
      assert.is_true(results.new(rig:run(15)):median("true_error") < 0.35)
    end)

    it("aims without changing anything, and finitely at any point", function()
      local rig = trained(1)
      local state = rig.learner:state()
      for _, far in ipairs { 1e3, -1e5, 1e9 } do
        for _, pose in ipairs { rig.head:pose(), { pan = far, tilt = -far } } do
          local goal = rig.learner:aim({ x = far, y = far / 3 }, pose)
          assert.is_true(math.abs(goal.pan + goal.tilt) < math.huge)
        end
      end
      assert.same(state, rig.learner:state())
    end)
  end)

  describe("reports", function()
    local function report(camera, head)
      local rig = Rig.new(1, { camera = camera, head = head })
      rig:run(40)
      return rig.learner:report()
    end

    it("the simulator's own settings", function()
      local found = report(
        { fov = 60, roll = 25, mirror = true, distortion = -0.12, center = { x = 5, y = -3 }, aspect = 1.02 },
        { gain = { pan = 0.8, tilt = 1.5 }, backlash = 0.3, tilt_offset = 4 }
      )
      local focal = 174 / math.tan(math.rad(30))
      assert.same({ true, true }, { found.calibrated, found.mirrored })
      assert.near(focal, found.fx, 1)
      assert.near(focal * 1.02, found.fy, 1)
      assert.near(173.5 + 5, found.cx, 2) -- A yaw of the mount looks much the same: over seeds it scatters by 0.7.
      assert.near(127.5 - 3, found.cy, 1)
      assert.near(-0.12, found.k1, 0.01)
      assert.near(0, found.k2, 0.02)
      assert.near(2 * math.deg(math.atan(0.60377)), found.fov, 0.2) -- r (1 - 0.12 r^2) = tan(30 degrees)
      assert.near(25, found.roll, 0.1)
      assert.near(0.8, found.gain.pan, 0.004)
      assert.near(1.5, found.gain.tilt, 0.008)
      assert.near(0.3 / 0.8, found.backlash.pan, 0.02)
      assert.near(0.3 / 1.5, found.backlash.tilt, 0.02)
      assert.near(4, found.tilt_offset, 0.2)
      assert.is_true(found.residual > 0 and found.residual < 0.2)
    end)

    it("a joint that runs backward as a camera that is mirrored or rolled", function()
      for _, case in ipairs { { -1, 1, true, -25 }, { 1, -1, true, 155 }, { -1, -1, false, -155 } } do
        local gain = { pan = case[1], tilt = case[2] }
        local found = report({ roll = 25, mirror = false }, { gain = gain, tilt_offset = 4 })
        assert.equal(case[3], found.mirrored)
        assert.near(case[4], found.roll, 0.1)
        assert.near(4 * gain.tilt, found.tilt_offset, 0.2)
        assert.near(1, found.gain.pan, 0.005)
      end
    end)
  end)
end)
