local conformance = require("spec.support.conformance")
local it_hurried = require("spec.support.stand").it_hurried

local D70, STEP = { "visca", model = "evi-d70" }, 0.075

conformance { protocol = "visca", head = D70, step = STEP }

describe("a VISCA camera", function()
  local bench = require("spec.support.bench_head")(D70, STEP)

  local function is_moving(state)
    return state.pan.moving
  end

  it_hurried("is numbered, cleared and moved with the manual's bytes", 0.1, function(timeout)
    local e = bench:power { pan = { start = -9 }, tilt = { start = 29 } }
    bench:open { timeout = timeout, pan = { speed = 100 }, tilt = { min = -30, max = 90, speed = 80 } }
    bench:assert_reaches(-10, 30)
    local sent = e:received()
    assert.equal("\136\48\1\255\136\1\0\1\255", sent:sub(1, 9))
    assert.truthy(sent:find("\129\1\6\2\24\20\15\15\7\11\0\1\9\0\255", 1, true))
  end)

  it("has five nibbles and counts to the left, if it is a BRC", function()
    bench:power { device = { brc = true }, pan = { start = 160 } }
    bench:assert_fails("unsupported", "gives pan in 5 nibbles", "open")
    bench:open { model = "brc-h700", pan = { min = -170, max = 170 } }
    bench:assert_reaches(163, -2)
  end)

  it("needs a model, whose travel and speeds bound the settings", function()
    local e = bench:power()
    assert.error_matches(function()
      require("tectum").head { "visca", device = e.device, pan = { min = 0, max = 1 }, tilt = { min = 0, max = 1 } }
    end, "model is missing")
    bench:assert_fails("usage", "only goes -90.0..30.0", "open", { flipped = true, tilt = { max = 45 } })
    bench:assert_fails("usage", "pan.speed must be at least 2", "open", { model = "evi-d100" }, { speed = 1 })
    bench:open({ model = "evi-d100" }, { speed = 30 })
    assert.truthy(e:received():find("\129\1\6\1\13\13\3\3\255", 1, true)) -- 27 degrees a second
  end)

  for manner, words in pairs { hasty = "completes at once", queues = "queues moves" } do
    it("takes a new target and stops, though it " .. words, function()
      local e = bench:power { device = { [manner] = true } }
      local head = bench:open(nil, { speed = 5 })
      head:move { pan = 40, tilt = 0 }
      head:move { pan = -40, tilt = 0 }
      assert.near(-40, e:await(is_moving).pan.goal, STEP)
      head:stop()
      head:wait()
      assert.is_true(e:state().pan.goal > -30 and e:state().pan.highest < 30)
    end)
  end

  it("matches completions by socket, and reports a move that fails on its way", function()
    local e = bench:power()
    local head = bench:open(nil, { speed = 5 })
    e:set { noise = "\144\82\255\160\81\255" } -- Completions for the other socket, and for another camera.
    head:move { pan = 40, tilt = 0 }
    e:await(function(state)
      return not head:settled() and head:pose().pan > 0.2 and state.pan.moving
    end)
    e:call("fail")
    bench:assert_fails("refused", "error 41", "watch")
  end)

  it("settles though the completion is lost", function()
    bench:power { device = { forgetful = true } }
    bench:open()
    bench:assert_reaches(1, 1)
  end)

  it("starts again when it says that it has got power, and waits while it initializes", function()
    local e = bench:power { device = { initializing = 1 } }
    bench:open { reconnect = 20 }
    e:received()
    e:power_cycle()
    e:inject("\144\56\255")
    bench:assert_reaches(2, 1)
    assert.truthy(e:received():find("\136\48\1\255", 1, true))
  end)

  it_hurried("works at another address, and without answers to broadcasts or cancels", 0.01, function(timeout)
    bench:power { device = { networked = true, address = 3 } }
    bench:open({ address = 3, timeout = timeout, reconnect = 20 }):move { pan = 20, tilt = 0 }
    bench:assert_reaches(-2, 1)
  end)

  it("says when it is in standby", function()
    bench:power { device = { standby = true } }
    bench:assert_fails("refused", "is it in standby", "open")
  end)
end)
