--- What every serial head must do, over both transports. See spec/emulator/README.md.
local T = require("tectum")
local busted = require("busted")
local emulator = require("spec.support.emulator")
local it_hurried = require("spec.support.stand").it_hurried
local tables = require("tectum.tables")

local assert, describe, it = busted.assert, busted.describe, busted.it

local START = { pan = 7, tilt = -4 }
local FAULTS = { split = true, echo = true, delay = 0.002, corrupt = 0.06, drop = 0.04 }

local function assert_pose(expected, pose, tolerance)
  assert.near(expected.pan, pose.pan, tolerance)
  assert.near(expected.tilt, pose.tilt, tolerance)
end

local function angles(state)
  return { pan = state.pan.angle, tilt = state.tilt.angle }
end

--- Returns the error, which must have one of the causes.
local function assert_cause(causes, action, ...)
  local ok, problem = pcall(action, ...)
  assert(not ok, "it did not fail")
  assert(type(problem) == "table" and problem.cause and causes:find(problem.cause, 1, true), tostring(problem))
  assert.is_true(problem.incomplete)
  return problem
end

local function check_transport(case, transport)
  local e, head
  local close = 1.01 * case.step + 1e-6

  local function described(keys, axis)
    local given = tables.merge({ device = e.device }, case.head, keys)
    given.pan = tables.merge({ min = -40, max = 40, speed = 300 }, case.head.pan, axis)
    given.tilt = tables.merge({ min = -20, max = 20, speed = 300 }, case.head.tilt, axis)
    return given
  end

  local function go(pose)
    head:move(pose)
    head:wait()
  end

  busted.before_each(function()
    local pan, tilt = { start = START.pan }, { start = START.tilt }
    e = emulator.start { protocol = case.protocol, transport = transport, device = case.device, pan = pan, tilt = tilt }
  end)

  busted.after_each(function()
    if head then
      head:close()
    end
    e:close()
    head = nil
  end)

  it("opens without a jump, has one owner, and goes where it is sent within its limits", function()
    head = T.head(described())
    head:wait()
    if not case.blind then
      assert_pose(START, head:pose(), close)
    end
    for name, motor in pairs { pan = e:state().pan, tilt = e:state().tilt } do
      assert.near(START[name], motor.lowest, close)
      assert.near(START[name], motor.highest, close)
    end
    assert_cause("busy", T.head, described())

    assert.error_matches(function()
      head:move { pan = 0 / 0, tilt = 0 }
    end, "pan must be a finite number")
    assert.same({ { pan = -3, tilt = 6 }, false }, { head:move { pan = -3, tilt = 6 } })
    assert.same({ { pan = 10, tilt = -20 }, true }, { head:move { pan = 10, tilt = -1e9 } })
    head:wait()
    assert_pose({ pan = 10, tilt = -20 }, head:pose(), close)
    assert_pose({ pan = 10, tilt = -20 }, angles(e:state()), close)
  end)

  it_hurried("stays right on a line that splits, delays, corrupts, drops and echoes", 0.015, function(timeout)
    if head then
      head:close()
    end
    e:set(tables.merge(FAULTS, case.faults))
    head = T.head(described({ timeout = timeout, reconnect = 20, patience = 20 }, { invert = true, zero = 2 }))
    for _, pose in ipairs { { pan = -2, tilt = 3 }, { pan = 4, tilt = -1 } } do
      go(pose)
      assert_pose(pose, head:pose(), close)
      assert_pose({ pan = 2 - pose.pan, tilt = 2 - pose.tilt }, angles(e:state()), close)
    end
  end)

  it("halts and holds on stop and on close", function()
    if case.slow then
      case.slow(e)
    end
    for _, method in ipairs { "stop", "close" } do
      head = T.head(described(nil, { speed = 5 }))
      if case.blind then
        go(START)
      end
      head:move { pan = -40, tilt = 20 }
      e:await(function(state)
        return state.pan.moving and state.tilt.moving
      end)
      head[method](head)
      local state = e:await(function(state)
        return not state.pan.moving and not state.tilt.moving
      end)
      assert.is_true(state.pan.angle > -30 and state.tilt.angle < 15 and state.pan.holding and state.tilt.holding)
      head:close()
    end
  end)

  it("starts again after an unplug, or says that the line hung up", function()
    head = T.head(described { reconnect = 20, patience = 20 })
    e:unplug(0.05)
    go { pan = 12, tilt = 2 }
    assert_pose({ pan = 12, tilt = 2 }, angles(e:state()), close)
    head:close()

    head = T.head(described { reconnect = 0.05 })
    e:unplug()
    local problem = assert_cause("hangup", go, { pan = 0, tilt = 0 })
    assert.equal("device", problem.kind)
    assert.matches(e.device, problem.message, 1, true)
  end)

  if transport == "pty" then
    it("names the port and the rate when nothing answers", function()
      e:set { mute = true }
      local problem = assert_cause("silent", T.head, described { timeout = 0.005, baud = 115200 })
      assert.matches(e.device, problem.message, 1, true)
      assert.matches("115200", problem.message)
    end)
  elseif not case.blind then
    it("names a head that acknowledges but does not move, or never rests", function()
      head = T.head(described { patience = 0.1 })
      e:set { jam = true }
      assert_cause("stuck", go, { pan = 20, tilt = 0 })
      e:set { jam = false, restless = true }
      assert_cause("restless stuck", go, START)
    end)
  end
end

return function(case)
  for _, transport in ipairs { "pty", "tcp" } do
    describe(("a %s head over %s"):format(case.name or case.protocol, transport), function()
      check_transport(case, transport)
    end)
  end
end
