local T = require("tectum")
local stands = require("spec.support.stand")

local STEP = 360 / 4096
local assert_fails = stands.assert_fails
local it_hurried = stands.it_hurried

require("spec.support.conformance")({
  protocol = "dynamixel",
  head = { "dynamixel" },
  step = STEP,
  faults = { deaf = 0.03 },
})

describe("a Dynamixel head", function()
  local stand = stands.new("dynamixel")

  local function go(head, pan, tilt)
    head:move { pan = pan, tilt = tilt }
    head:wait()
  end

  --- Reads until that fails.
  local function watch(head)
    local deadline = T.clock() + 20
    while T.clock() < deadline do
      head:pose()
    end
  end

  it("maps sign, zero, scale and speed, and rounds toward the inside of its limits", function()
    local e = stand:emulate { device = { ids = { 5, 9 } } }
    local head =
      stand:open { pan = { id = 5, invert = true, zero = 10, scale = 2, speed = 400 }, tilt = { id = 9, max = 20 } }
    go(head, 30, 90)
    local state = e:state()
    assert.near(10 - 30 / 2, state.pan.angle, STEP / 2)
    assert.near(200 - 0.7, state.pan.speed, 0.7)
    assert.near(227 * STEP, state.tilt.angle, 1e-9) -- 20 degrees is 227.6 counts.
    assert.near(30, head:pose().pan, STEP)
  end)

  it("opens servos that have counted turns, answer only pings, and have a tripped watchdog", function()
    -- With the torque off the position reads FF FF FD FF, which is stuffed.
    local start = 2047 * STEP
    local e = stand:emulate { pan = { start = start }, device = { turns = -33, registers = { [68] = 0, [98] = 255 } } }
    local head = stand:open()
    assert.near(start, head:pose().pan, 1e-9)
    assert.near(start, e:state().pan.lowest, 1e-9)
  end)

  it("refuses servos that it cannot drive safely, and leaves their torque off", function()
    for pattern, device in pairs {
      ["model 350"] = { model = 350 },
      ["operating mode 1"] = { registers = { [11] = 1 } },
      ["time%-based"] = { registers = { [10] = 4 } },
    } do
      local e = stand:emulate { device = device }
      assert_fails("unsupported", pattern, stand.open, stand)
      assert.is_false(e:state().pan.holding)
    end
    stand:emulate { pan = { start = 100 }, device = { registers = { [49] = 10 } } }
    assert_fails("refused", "servo 1 is at 100.0 degrees, outside its own position limits", stand.open, stand)
  end)

  it("checks its limits against the servos' own, and sees a goal refused", function()
    local e = stand:emulate { device = { registers = { [49] = 10 } } } -- Up to count 2815.
    assert.error_matches(function()
      stand:open { pan = { max = 70 } }
    end, "pan is limited to %-60..70 degrees, but the device only goes %-180.0..67.4")
    local head = stand:open()
    e:call("poke", 2, 48, 4, 2100)
    assert_fails("refused", "servo 2 refused a command %(beyond its limits%)", go, head, 50, 40)
  end)

  it_hurried("skips unasked text, and never takes a late reply for the next", 0.01, function(timeout)
    local e = stand:emulate { faults = { noise = "boot\r\n\255\255" } }
    local head = stand:open { timeout = timeout, reconnect = 20, patience = 20 }
    e:set { late = 4 * timeout }
    e:call("poke", 1, 48, 4, 2100)
    head:stop() -- Acknowledgements all look alike: one too many would pass for that of the move.
    assert_fails("refused", "servo 1", go, head, 50, 0)
    go(head, 4, 5)
    assert.near(4, head:pose().pan, STEP)
  end)

  it_hurried("names the servo that is missing, and suspects a shared id when replies collide", 0.03, function(timeout)
    stand:emulate { device = { ids = { 1, 7 } } }
    assert_fails(
      "silent",
      "no reply from servo 2 at 57600 baud; check the power, the ids",
      stand.open,
      stand,
      { timeout = timeout }
    )
    stand:emulate { device = { ids = { 1, 1 } } }
    assert_fails("garbled", "supply voltage.*share an id", stand.open, stand, { timeout = timeout })
    assert.error_matches(function()
      stand:open { tilt = { id = 1 } }
    end, "pan.id and tilt.id are both 1")
  end)

  it_hurried(
    "passes no old position off as fresh when a servo falls silent, and holds the other",
    0.01,
    function(timeout)
      local e = stand:emulate()
      local head = stand:open({ timeout = timeout, reconnect = false }, { speed = 3 })
      head:move { pan = 60, tilt = 50 }
      e:call("remove", 1)
      assert.equal("device", assert_fails("silent", "no reply", watch, head).kind)
      assert.is_true(e:state().tilt.goal < 40)
    end
  )

  it("reports a shutdown and holds the other axis, but goes on through a mere alert", function()
    local e = stand:emulate { device = { registers = { [70] = 1 } } }
    local head = stand:open(nil, { speed = 3 })
    head:move { pan = 60, tilt = 0 }
    e:call("overload", 2)
    assert_fails("fault", "servo 2 has shut down because of overload", watch, head)
    assert.is_true(e:state().pan.goal < 50)
  end)

  it("starts again when the servos lose power and the line does not, and finishes the move", function()
    local e = stand:emulate()
    local head = stand:open({ patience = 20 }, { speed = 20 })
    head:move { pan = 10, tilt = 0 }
    e:await(function(state)
      return state.pan.angle > 7
    end)
    e:power_cycle()
    head:wait()
    assert.near(10, e:angles().pan, STEP)
    assert.near(20, e:state().pan.speed, 1.4)
  end)

  it("settles although it sags under load, unless the tolerance is tighter", function()
    stand:emulate { tilt = { sag = 2 } }
    local head = stand:open()
    go(head, 0, 10)
    assert.near(8, head:pose().tilt, STEP)
    go(head, 5, 10)
    head:close()
    assert_fails("stuck", "tilt was sent to 20.0 degrees", go, stand:open({ patience = 0.1 }, { tolerance = 1 }), 5, 20)
  end)

  it("asks the line at its own pace, however often the script asks", function()
    local e = stand:emulate { baud = 57600 }
    local head = stand:open()
    e:received()
    for _ = 1, 2000 do
      head:pose()
      head:settled()
    end
    assert.is_true(#e:received() < 16 * 2000) -- One request is 16 bytes.
  end)
end)
