local it_hurried = require("spec.support.stand").it_hurried

local MAESTRO, STEP = { "maestro", lag = 0.01 }, 0.025

require("spec.support.conformance") { protocol = "maestro", head = MAESTRO, step = STEP, blind = true }

describe("a Maestro", function()
  local bench = require("spec.support.bench_head")(MAESTRO, STEP)

  it("leaves outputs off until the first move, and sends the speed before the target", function()
    local e = bench:power { device = { off = true }, pan = { start = 30 } }
    local head = bench:open(nil, { speed = 350 })
    head:stop()
    assert.same({ pan = 0, tilt = 0 }, head:pose())
    assert.matches("^\161[\144\1%z\161]*$", e:received())
    bench:assert_reaches(0, 5)
    assert.truthy(e:received():find("\135\0\12\1\132\0\112\46", 1, true))
  end)

  it("holds the pulses that it finds, and turns degrees into them as calibrated", function()
    local e = bench:power { pan = { start = 10 } }
    local head = bench:open(nil, { us_per_degree = 5 })
    assert.near(20, head:pose().pan, 1e-9)
    head:move { pan = -8, tilt = 0 }
    assert.near(-4, e:state().pan.goal, 1e-9)
  end)

  it("is not settled until the servos have had their time", function()
    local e = bench:power()
    local head, clock = bench:open { lag = 0.1 }, require("tectum").clock
    local began = clock()
    head:move { pan = 1, tilt = 0 }
    head:wait()
    assert.is_true(clock() - began >= 0.1 and not e:state().pan.moving)
  end)

  it("can be addressed, with a CRC", function()
    bench:power { device = { address = 12, crc = true } }
    bench:assert_fails("silent", "USB Dual Port", "open", { address = 11, crc = true, timeout = 0.005 })
    bench:open { address = 12, crc = true }
    bench:assert_reaches(4, -3)
  end)

  it("reports a target that the channel's limits clipped", function()
    bench:power { device = { max_us = 1550 } }
    bench:assert_fails("usage", "only goes -50.8..5.0", "open", { pan = { max_us = 1550 } })
    bench:assert_fails("usage", "pan.min_us must be below max_us", "open", { pan = { max_us = 900 } })
    bench:open { patience = 0.1 }
    bench:assert_fails("stuck", "pan", "assert_reaches", 20, 0)
  end)

  it("names the error that sent its channels home", function()
    local e = bench:power()
    bench:open()
    e:call("fail", 0x21)
    bench:assert_fails("fault", "(framing, timeout)", "watch")
  end)

  it_hurried("does not take a damaged pulse for the place to stop", 0.005, function(timeout)
    local e = bench:power { pan = { start = 10 }, tilt = { start = -5 } }
    local head = bench:open { timeout = timeout, reconnect = 20 }
    e:set { corrupt = 0.25 }
    for _ = 1, 20 do
      head:stop()
    end
    local state = e:state()
    assert.same({ 10, 10, -5, -5 }, { state.pan.lowest, state.pan.highest, state.tilt.lowest, state.tilt.highest })
  end)
end)
