local conformance = require("spec.support.conformance")
local it_hurried = require("spec.support.stand").it_hurried
local new_bench = require("spec.support.bench_head")

local AX_STEP, FINE_STEP = 300 / 1023, 360 / 4096

local FAMILIES = {
  { "dynamixel1", step = AX_STEP, middle = 512, torque = 24, min = 6, max = 8, model = 0, reads_only = { [16] = 1 } },
  { "feetech", step = FINE_STEP, middle = 2048, torque = 40, min = 9, max = 11, model = 3, reads_only = { [8] = 0 } },
}

for _, family in ipairs(FAMILIES) do
  conformance { protocol = family[1], head = { family[1] }, step = family.step }

  describe(("a %s head"):format(family[1]), function()
    local bench = new_bench({ family[1] }, family.step)

    it("turns its torque on itself, and reads back writes that get no reply", function()
      local device = { goal_enables_torque = false, registers = family.reads_only }
      local e = bench:power { device = device, faults = { echo = true } }
      bench:open()
      assert.is_true(e:state().pan.holding and e:state().tilt.holding)
      bench:assert_reaches(9, -6)
    end)

    it_hurried("names the servo that is silent, and does not take an echo for it", 0.005, function(timeout)
      local e = bench:power { faults = { echo = true } }
      bench:assert_fails("silent", "servo 7 at 1000000 baud", "open", { pan = { id = 7 }, timeout = timeout })
      e:set { corrupt = 1 }
      bench:assert_fails("garbled", "no two devices share an id", "open", { timeout = 4 * timeout })
    end)

    it("refuses wheels and unknown models before it writes anything", function()
      local e = bench:power()
      e:call("poke", 2, family.max, { 0 })
      bench:assert_fails("unsupported", "servo 2 has the angle limits 0 and 0", "open")
      e:call("poke", 1, family.model, { 1284 })
      bench:assert_fails("unsupported", "servo 1 is model 1284", "open")
      assert.is_false(e:state().pan.holding)
    end)

    it("sends no goal outside the servo's own limits, even to hold it", function()
      local registers = { [family.min] = { family.middle - math.ceil(45 / family.step) } }
      local e = bench:power { device = { registers = registers }, pan = { start = -47 } }
      bench:assert_fails("usage", "only goes -45", "open", { pan = { min = -60 } })
      bench:open():stop()
      assert.equal(0, e:state().pan.goals)
      bench:assert_reaches(-40, 0)
    end)

    it("names an alarm, and starts again when a servo has let go", function()
      local e = bench:power()
      bench:open { reconnect = 20 }
      e:power_cycle()
      e:await(function(state)
        return bench.head:pose() and state.pan.holding and state.tilt.holding
      end)
      e:call("alarm", 2, 0x24)
      bench:assert_fails("fault", "servo 2 reports overheating, overload", "watch")
    end)
  end)
end

describe("Dynamixel 1.0", function()
  local bench = new_bench({ "dynamixel1" }, FINE_STEP)

  it("takes the scale and the speed unit from the model", function()
    local e = bench:power { device = { mx = true } }
    bench:open(nil, { speed = 200 })
    bench:assert_reaches(10, -5)
    assert.near(199.66, e:state().pan.speed, 0.35)
  end)

  it_hurried(
    "reports a servo that an alarm has left without strength, or that answers only pings",
    0.02,
    function(timeout)
      local e = bench:power { device = { registers = { [34] = { 0 } } } }
      bench:assert_fails("fault", "a shutdown after an alarm", "open")
      e:call("poke", 1, 16, 0)
      bench:assert_fails("unsupported", "status return level", "open", { timeout = timeout })
    end
  )
end)

describe("Feetech", function()
  local bench = new_bench({ "feetech" }, FINE_STEP)

  it("keeps to its speed in either unit, and never sends 0", function()
    for phase, unit in pairs { [12] = FINE_STEP, [8] = 50 * FINE_STEP } do
      local e = bench:power { device = { registers = { [18] = phase } } }
      bench:open(nil, { speed = 100 })
      assert.near(100 - unit / 2, e:state().pan.speed, unit / 2)
    end
    bench:power { device = { registers = { [18] = 8 } } }
    bench:assert_fails("unsupported", "slower than 5 degrees a second", "open", nil, { speed = 2 })
  end)

  it("reads positions on both sides of one turn, and does not chase them", function()
    local e = bench:power { pan = { start = -2053 * FINE_STEP }, tilt = { start = 2060 * FINE_STEP } }
    assert.same({ pan = -2053 * FINE_STEP, tilt = 2060 * FINE_STEP }, bench:open():pose())
    assert.same({ 0, 0 }, { e:state().pan.goals, e:state().tilt.goals })
  end)

  it("settles though it sags, and reports where it is", function()
    bench:power { tilt = { sag = 2 } }
    local head = bench:open()
    head:move { pan = 0, tilt = 10 }
    head:wait()
    assert.near(8, head:pose().tilt, FINE_STEP)
  end)

  it("refuses another mode, and knows its own error bits", function()
    local e = bench:power()
    e:call("alarm", 1, 0x02)
    bench:assert_fails("fault", "a failed angle sensor", "open")
    e:call("poke", 1, 33, 1)
    bench:assert_fails("unsupported", "is in mode 1", "open")
  end)
end)
