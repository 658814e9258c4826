local runs = require("spec.support.runs")
local webcam = require("spec.support.webcam")

describe("a UVC head", function()
  local scratch = runs.scratch(before_each, after_each)
  local function check(source)
    webcam.check(scratch, [[
      local function open(setup, pan)
        local limits = { min = -20.6, max = 20.6, speed = 200 }
        return T.head { "uvc", device = setup and webcam.plug("cam", setup) or "cam", pan = pan or limits,
          tilt = limits, settle = 0.05, reconnect = false }
      end
    ]] .. source)
  end

  it("stays put on opening, sets both axes at once in arc seconds, and never rounds past a limit", function()
    check([[
      local head = open { absolute = 1 }
      assert.same({ pan = 2, tilt = 0 }, head:pose())
      assert.same({}, (webcam.writes("cam")))
      local camera, sent = T.camera { "v4l2", device = "cam" }, T.clock()
      head:move { pan = 50, tilt = -10.4 }
      head:wait()
      assert.is_true(T.clock() - sent >= 18 / 200 + 0.05)
      assert.same({ pan = 20, tilt = -10 }, head:pose())
      assert.same({ "pan=72000 tilt=-36000" }, (webcam.writes("cam")))
      assert.truthy(camera:read())]])
  end)

  it("is not flooded with moves, and still gets the last", function()
    check([[
      local head, start = open { absolute = 1 }, T.clock()
      for step = 1, 200 do
        head:move { pan = step % 20 - 10, tilt = step / 10 }
      end
      head:wait()
      local writes = webcam.writes("cam")
      assert.is_true(#writes <= 1 + (T.clock() - start) / 0.1)
      assert.equal("pan=-36000 tilt=72000", writes[#writes])
      head:move { pan = -10.2, tilt = 20 }
      head:wait()
      assert.equal(#writes, #webcam.writes("cam"))]])
  end)

  it("names a camera without absolute controls, limits beyond its travel, a second owner and an unplug", function()
    check([[
      assert.matches("no absolute pan and tilt controls; use", webcam.failure("unsupported", open, {}))
      assert.matches("only relative ones", webcam.failure("unsupported", open, { speed = 1 }))
      assert.error_matches(function() open({ absolute = 1 }, { min = -120, max = 0 }) end, "only goes %-90.0..90.0")
      local head = open { absolute = 1 }
      webcam.failure("busy", open)
      os.remove("cam")
      assert.matches("uvc head on cam", webcam.failure("hangup", head.move, head, { pan = 9, tilt = 9 }))]])
  end)
end)
