local it_hurried = require("spec.support.stand").it_hurried

local STEP = 185.1428 / 3600

require("spec.support.conformance") { protocol = "ptu", head = { "ptu" }, step = STEP }

describe("a PTU", function()
  local bench = require("spec.support.bench_head")({ "ptu" }, STEP)

  it_hurried(
    "is set up in any state, counts pan to the left, and keeps its EEPROM and its limits",
    0.1,
    function(timeout)
      local e = bench:power { device = { quiet = true, line_end = "\r", slaved = { pan = 900, tilt = 300 } } }
      bench:open({ timeout = timeout }, { speed = 100 })
      assert.same({ 0, 0 }, { e:state().pan.lowest, e:state().tilt.highest })
      bench:assert_reaches(5, 3)
      local sent = e:received()
      assert.matches("^ ED FT H CI .* I LE .* PS1944 .* TS1944 .*PP%-97 TP58 ", sent)
      for word in sent:gmatch("%u+") do
        assert.is_nil(("LD DS R RD RE RP RT A"):find("%f[%u]" .. word .. "%f[%U]"))
      end
    end
  )

  it("asks for the scale and the travel of each axis", function()
    bench:power { device = { resolution = { pan = 92.5714, tilt = 46.2857 } } }
    bench:assert_fails("usage", "only goes -46.6..31.1", "open", { tilt = { max = 35 } })
    bench:assert_fails("unsupported", "raise pan.speed", "open", nil, { speed = 0.5 })
    bench:open()
    bench:assert_reaches(-4, -2)
  end)

  it_hurried("waits out the calibration after power-up", 0.01, function(timeout)
    bench:power { device = { calibration = 20 * timeout } }
    bench:open { timeout = timeout, reconnect = 20 }
    bench:assert_reaches(2, 1)
  end)

  it("is reset only when told to", function()
    bench:power { device = { uncalibrated = true } }
    bench:assert_fails("unsupported", "reset = true", "open")
    bench:open { reset = true }
    bench:assert_reaches(2, 1)
  end)

  it("is not reset by a stop that has to open the line again", function()
    local e = bench:power()
    local head = bench:open { reset = true, reconnect = false }
    e:unplug()
    bench:assert_fails("hangup", "hung up", "watch")
    e:plug()
    e:received()
    head:stop()
    local sent = e:received()
    assert.matches(" H ", sent)
    assert.not_matches(" R ", sent)
  end)

  it_hurried("skips unasked text, and never falls a reply behind", 0.02, function(timeout)
    local e = bench:power { faults = { noise = "some words\r\n\0\255" } }
    bench:open { timeout = timeout, reconnect = 20 }
    e:inject("* 999\r\n")
    e:set { late = 2.5 * timeout }
    bench:assert_reaches(3, -2)
  end)

  it("reports lost steps, and moves no further", function()
    local e = bench:power()
    bench:open()
    e:inject("!T")
    bench:assert_fails("fault", "tilt limit sensor", "watch")
    bench:assert_fails("fault", "lost steps", "move", { pan = 5, tilt = 5 })
    assert.equal(0, e:state().pan.goals)
  end)

  it("gets its speed again after a loss of power", function()
    local e = bench:power()
    bench:open({ reconnect = 20 }, { speed = 100 })
    e:power_cycle()
    bench:assert_reaches(2, 1)
    assert.near(100, e:state().pan.speed, STEP)
  end)

  it_hurried("does not believe a damaged position", 0.005, function(timeout)
    local e = bench:power { pan = { start = -1234 * STEP }, tilt = { start = 567 * STEP } }
    local head = bench:open { timeout = timeout, reconnect = 20, pan = { min = -90 }, tilt = { max = 30 } }
    e:received()
    e:set { corrupt = 0.2 }
    local sent = ""
    while #sent < 150 do
      sent = sent .. e:received()
      local pose = head:pose()
      assert.near(-1234 * STEP, pose.pan, 1e-9)
      assert.near(567 * STEP, pose.tilt, 1e-9)
    end
  end)
end)
