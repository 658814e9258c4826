local sim = require("tectum.heads.sim")

describe("the simulated head", function()
  local function time_to(target, keys)
    local head = sim.new(keys)
    head:move(target)
    head:wait()
    return head.clock.now
  end

  it("stays put until its clock moves on, then arrives", function()
    local head = sim.new()
    head:move { pan = 20, tilt = -10 }
    assert.same({ pan = 0, tilt = 0 }, head:pose())
    assert.is_false(head:settled())
    head:wait()
    assert.same({ pan = 20, tilt = -10 }, head:pose())
    assert.is_true(head:settled())
  end)

  it("takes d / v + v / a for a long move, and 2 sqrt(d / a) for a short one", function()
    local keys = { speed = 100, acceleration = 1000 }
    assert.near(50 / 100 + 100 / 1000, time_to({ pan = -50, tilt = 3 }, keys), 1e-12)
    assert.near(2 * math.sqrt(4 / 1000), time_to({ pan = 1, tilt = 4 }, keys), 1e-12)
    assert.equal(0, time_to({ pan = 0, tilt = 0 }, keys))
  end)

  it("keeps within its range, speed and acceleration however it is retargeted or stopped", function()
    local random, dt = require("tectum.core.base").generator(3), 0.002
    local head =
      sim.new { faults = false, step = false, speed = 200, acceleration = 1500, pan = { min = -20, max = 35 } }
    local angle, speed, fastest, hardest, lowest, highest = 0, 0, 0, 0, 0, 0
    for _ = 1, 20000 do
      local dice = random()
      if dice < 0.01 then
        head:move { pan = random(-60, 60), tilt = 0 }
      elseif dice < 0.012 then
        head:stop()
      end
      head.clock.now = head.clock.now + dt
      local next_angle = head:true_pose().pan
      local next_speed = (next_angle - angle) / dt
      fastest, hardest = math.max(fastest, math.abs(next_speed)), math.max(hardest, math.abs(next_speed - speed) / dt)
      angle, speed = next_angle, next_speed
      lowest, highest = math.min(lowest, angle), math.max(highest, angle)
    end
    assert.near(200, fastest, 1e-4)
    assert.near(1500, hardest, 1e-1)
    assert.near(-20, lowest, 1e-9)
    assert.near(35, highest, 1e-9)
  end)

  it("brakes over v^2 / 2a when stopped", function()
    local head = sim.new { speed = 100, acceleration = 1000 }
    head:move { pan = 60, tilt = 0 }
    head.clock.now = 0.2
    assert.equal(15, head:pose().pan)
    head:stop()
    head:wait()
    assert.equal(20, head:pose().pan)
  end)

  it("rests on whole steps inside its limits", function()
    local head = sim.new { faults = false, step = 1, tilt = { min = 5, max = 25 } }
    assert.same({ pan = { min = -60, max = 60 }, tilt = { min = 5, max = 25 } }, head.limits)
    assert.same({ pan = 0, tilt = 5 }, head:pose())
    head:move { pan = -7.6, tilt = 1e308 }
    head:wait()
    assert.same({ pan = -8, tilt = 25 }, head:true_pose())
  end)

  it("refuses a bad pose before either axis moves", function()
    local head = sim.new()
    for _, tilt in ipairs { 0 / 0, math.huge, "3" } do
      assert.error_matches(function()
        head:move { pan = 10, tilt = tilt }
      end, "tilt must be a finite number")
    end
    assert.is_true(head:settled())
  end)

  it("refuses limits that are the wrong way round, and moves once closed", function()
    assert.error_matches(function()
      sim.new { pan = { min = 10, max = -10 } }
    end, "pan.min %(10%) is above its max %(%-10%)")
    local head = sim.new()
    head:close()
    assert.error_matches(function()
      head:move { pan = 1, tilt = 1 }
    end, "closed")
  end)
end)
