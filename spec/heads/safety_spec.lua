local T = require("tectum")
local stands = require("spec.support.stand")
local tables = require("tectum.tables")

local assert_fails = stands.assert_fails
local CAMERA = { "sim", width = 96, height = 72, stereo = false }

--- A driver that is wherever it was last sent, and notes every call that moves it.
local function plain(changes)
  return tables.merge({
    limits = { pan = { min = -10, max = 10 }, tilt = { min = -5, max = 5 } },
    at = { pan = 0, tilt = 0 },
    calls = {},
    move = function(self, pose, speed)
      table.insert(self.calls, pose)
      self.at, self.speed = self.jammed and self.at or pose, speed
    end,
    pose = function(self)
      return self.at
    end,
    settled = function(self)
      return not self.restless
    end,
    stop = function(self)
      table.insert(self.calls, "stop")
    end,
  }, changes)
end

--- Aims 30 degrees to the right, and keeps what it is shown.
local function pupil()
  local learner = { seen = {} }
  function learner.aim()
    return { pan = 30, tilt = 1 }
  end
  function learner:observe(seen)
    table.insert(self.seen, seen)
  end
  return learner
end

describe("the safety layer", function()
  it("needs explicit limits, and checks them before it opens anything", function()
    assert_fails(nil, "dynamixel head.pan: max is missing", T.head, { "dynamixel", device = "" })
    assert_fails(nil, "needs limits", T.head, plain { limits = false })
    assert_fails(nil, "above its max", T.head, plain { limits = { pan = { min = 1, max = 0 }, tilt = {} } })
    assert_fails(nil, "max must be a number", T.head, plain { limits = { pan = { min = 0, max = 1 / 0 }, tilt = {} } })
  end)

  it("lets neither NaN nor a target beyond the limits reach a driver", function()
    local driver = plain()
    local head = T.head(driver)
    for _, pose in ipairs { { pan = 0 / 0, tilt = 0 }, { pan = 0, tilt = 1 / 0 }, { pan = "1" }, { pan = 1 } } do
      assert.equal("usage", assert_fails(nil, "must be a finite number", head.move, head, pose).kind)
    end
    head.limits.pan.max, driver.limits.pan.max = 99, 99
    assert.same({ { pan = 10, tilt = 2 }, true }, { head:move { pan = 50, tilt = 2 } })
    head:wait()
    assert.same({ { pan = 10, tilt = 2 } }, driver.calls)
  end)

  it("applies a table's sign, zero, scale and speed, and keeps its other fields", function()
    local limits = { pan = { min = -10, max = 10, invert = true, zero = 90, scale = 0.5, speed = 20 } }
    limits.tilt = { min = 0, max = 0 }
    local driver = plain { limits = limits }
    function driver:zoom(factor)
      self.factor = factor
      return rawequal(self, driver)
    end
    local head = T.head(driver)
    head:move { pan = 4, tilt = 0 }
    head:wait()
    assert.same({ { pan = 82, tilt = 0 }, 40 }, { driver.at, driver.speed.pan })
    assert.same({ pan = 4, tilt = 0 }, head:pose())
    assert.same({ true, 3 }, { head:zoom(3), head.factor })
    assert.equal(head, T.head(head))
  end)

  it("stops a moving head when its driver raises or reports nonsense, and when it is closed", function()
    local driver = plain()
    local head = T.head(driver)
    head:move { pan = 5, tilt = 0 }
    driver.at = { pan = 0 / 0, tilt = 0 }
    assert_fails("garbled", "finite", head.pose, head)
    head:move { pan = 6, tilt = 0 }
    function driver.settled()
      error("burnt", 0)
    end
    assert.error_matches(function()
      head:wait()
    end, "burnt")
    head:move { pan = 7, tilt = 0 }
    head:close()
    assert.same({ "stop", "stop", "stop", 6 }, { driver.calls[2], driver.calls[4], driver.calls[6], #driver.calls })
    assert_fails(nil, "move: this head is closed", head.move, head, driver.at)
  end)

  it("holds a driver that has no stop where it is", function()
    local driver = plain { stop = false, jammed = true }
    local head = T.head(driver)
    head:move { pan = 5, tilt = 5 }
    head:stop()
    assert.same({ pan = 0, tilt = 0 }, driver.calls[2])
  end)

  it("sees a jam in a move within the tolerance, and in a stream of new targets", function()
    local head = T.head(plain { jammed = true, patience = 0.02 })
    head:move { pan = 2, tilt = 0 }
    assert_fails("stuck", "pan was sent to 2.0 degrees but rests at 0.0", head.wait, head)
    assert_fails("stuck", "tilt", function()
      for frame = 1, 1e7 do
        head:move { pan = 0, tilt = 4 + math.sin(frame) }
        head:settled()
      end
    end)
  end)

  it("has patience with a head that is slow but gets closer, or is steered in place", function()
    local driver = plain { jammed = true, patience = 0.02 }
    local head = T.head(driver)
    head:move { pan = 10, tilt = 0 }
    for pan = 0, 4, 0.2 do
      driver.at = { pan = pan, tilt = 0 }
      assert.is_false(head:settled())
      require("luv").sleep(3)
    end
    driver.restless = true
    for _ = 1, 20 do
      head:move(driver.at)
      assert.is_false(head:settled())
      require("luv").sleep(3)
    end
    head:close()
  end)

  it("tells the learner the move that was made, and flags the row", function()
    local learner = pupil()
    local row = T.gaze { camera = CAMERA, head = plain(), learner = learner }:look { x = 60, y = 30 }
    assert.same({ true, 10, { pan = 10, tilt = 1 } }, { row.clamped, row.pan, learner.seen[1].to })
  end)

  for cause, fault in pairs { stuck = "jammed", restless = "restless" } do
    it("ends a gaze on a " .. fault .. " head, which teaches the learner nothing", function()
      local learner, driver = pupil(), plain { patience = 0.02 }
      driver.limits.pan.speed, driver.limits.tilt.speed = 2000, 2000
      local g = T.gaze { camera = CAMERA, head = driver, learner = learner }
      g:wait(2)
      driver[fault] = true
      assert.is_true(assert_fails(cause, "head", g.look, g, { x = 60, y = 30 }).incomplete)
      assert.same({ 0, 0, "stop" }, { #learner.seen, #g.rows, driver.calls[#driver.calls] })
    end)
  end
end)
