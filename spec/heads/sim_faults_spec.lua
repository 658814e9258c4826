local merge = require("tectum.tables").merge
local sim = require("tectum.heads.sim")

local function clean(keys)
  return sim.new(merge({ faults = false }, keys))
end

local function go(head, pan, tilt)
  head:move { pan = pan, tilt = tilt or 0 }
  head:wait()
  return head:true_pose()
end

describe("a simulated head's fault", function()
  it("is on by default, off with faults = false, and kept when given", function()
    assert.is_true(math.abs(go(sim.new(), 10).pan - 10) > 1e-4)
    assert.same({ pan = 10, tilt = 5 }, go(clean(), 10.01, 5))
    local head = sim.new { backlash = 1 }
    head:set("faults", false)
    assert.same({ pan = 9.5, tilt = 0 }, go(head, 10))
    head:set("backlash", false)
    assert.equal(20, go(head, 20).pan)
    assert.equal(sim.schema, head.schema)
  end)

  it("jitter is normal, follows the seed, and is unseen by the encoders", function()
    local head, squares, within = clean { jitter = 0.3 }, 0, 0
    for i = 1, 2000 do
      local slip = go(head, i % 2 * 10).pan - i % 2 * 10
      assert.equal(i % 2 * 10, head:pose().pan)
      squares, within = squares + slip ^ 2, within + (math.abs(slip) < 0.3 and 1 or 0)
    end
    assert.near(0.3, math.sqrt(squares / 2000), 0.015)
    assert.near(0.683, within / 2000, 0.03)
    assert.same(go(sim.new { seed = 4 }, 5), go(sim.new { seed = 4 }, 5))
    assert.are_not.same(go(sim.new { seed = 4 }, 5), go(sim.new { seed = 5 }, 5))
  end)

  it("backlash swallows the start of each reversal", function()
    local head = clean { backlash = 1 }
    for _, move in ipairs { { 10, 9.5 }, { 20, 19.5 }, { 19.2, 19.5 }, { 15, 15.5 }, { 15.5, 15.5 }, { 17, 16.5 } } do
      assert.near(move[2], go(head, move[1]).pan, 1e-9)
      assert.equal(move[1], head:pose().pan)
    end
  end)

  it("backlash keeps what an overshoot pushed", function()
    local head = clean { backlash = 1, speed = 100, acceleration = 1000 }
    head:move { pan = 60, tilt = 0 }
    head.clock.now = 0.2 -- At 15 degrees, and it takes 5 more to brake.
    assert.near(19.5, go(head, 19.8).pan, 1e-9)
  end)

  it("ringing swings at 12 Hz after settling, fades, and ends", function()
    local head = clean { ringing = 1 }
    go(head, -20)
    local arrival = head.clock.now
    assert.is_true(head:settled())
    for _, quarters in ipairs { 1, 3, 5 } do
      head.clock.now = arrival + quarters / 48
      local sign = quarters == 3 and 1 or -1
      assert.near(-20 + sign * math.exp(-quarters / 48 / 0.05), head:true_pose().pan, 1e-9)
      assert.equal(-20, head:pose().pan)
    end
    head.clock.now = arrival + 0.26
    assert.same({ pan = -20, tilt = 0 }, head:true_pose())
  end)

  it("ringing is that of the move that arrives, not of one that was called off", function()
    local head = clean { ringing = 1, speed = 10 }
    head:move { pan = 20, tilt = 0 }
    head.clock.now = 1
    head:stop()
    assert.equal(head:true_pose(1.5).pan, head:true_pose(2.02).pan)
  end)

  it("gain scales the real angle, and changes without a jump", function()
    local head = clean { gain = { pan = -2, tilt = 0.5 }, tilt_offset = 3 }
    assert.same({ pan = -20, tilt = 8 }, go(head, 10, 10))
    head:set("gain_loss", 0.5)
    assert.same({ pan = -20, tilt = 8 }, head:true_pose())
    assert.same({ pan = -30, tilt = 10.5 }, go(head, 20, 20))
    head:set("gain", 4)
    assert.same({ pan = -28, tilt = 8.5 }, go(head, 21, 19))
  end)

  it("leaves the past as it was, and the head on a continuous path", function()
    local head, random, seen = sim.new { backlash = 2, jitter = 0.5 }, require("tectum.core.base").generator(2), {}
    for i = 1, 3000 do
      head.clock.now = i / 500
      if random() < 0.03 then
        head:move { pan = random(-60, 60), tilt = 0 }
      elseif random() < 0.01 then
        head:set("gain_loss", random(0, 0.5))
      end
      seen[i] = head:true_pose().pan
      assert.is_true(math.abs(seen[i] - (seen[i - 1] or 0)) < 0.75) -- 300 degrees a second is 0.6 a step.
      if i > 600 then
        assert.near(seen[i - 600], head:true_pose((i - 600) / 500).pan, 1e-9)
      end
    end
  end)

  it("is refused by name when it makes no sense", function()
    local head = sim.new()
    for message, mistake in pairs {
      ["gain must be a number from %-10 to 10 or"] = { "gain", "2" },
      ["did you mean 'tilt'"] = { "gain", { tlt = 2 } },
      ["backlash must be a number from 0"] = { "backlash", -1 },
      ["speed cannot change"] = { "speed", 5 },
    } do
      assert.error_matches(function()
        head:set(mistake[1], mistake[2])
      end, message)
    end
  end)
end)
