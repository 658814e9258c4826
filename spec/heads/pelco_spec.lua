local pelco = require("tectum.heads.pelco")
local stands = require("spec.support.stand")

local bytes = stands.bytes

require("spec.support.conformance")({
  protocol = "pelco",
  head = { "pelco", baud = 115200, gap = 0 },
  device = { acknowledges = true },
  step = 0.01,
  slow = function(e)
    e:call("speed", 5)
  end,
})

describe("Pelco-D frames", function()
  it("are as the protocol has them", function()
    assert.equal(bytes("FF 01 00 00 00 00 01"), pelco.frame(1, 0x00, 0))
    assert.equal(bytes("FF 01 00 04 20 00 25"), pelco.frame(1, 0x04, 0x2000))
    assert.equal(4500, pelco.parse(bytes("FF 01 00 59 11 94 FF"), 1, 0x59))
    assert.equal(31500, pelco.parse(bytes("FF 01 00 5B 7B 0C E3"), 1, 0x5B))
  end)

  it("are found after an echo, a general reply and a sum of FF, and only when sound", function()
    local before = "FF 01 00 53 00 00 54  FF 01 00 F1  FF 01 00 59 11 94 FF "
    assert.equal(31500, pelco.parse(bytes(before .. "FF 01 00 5B 7B 0C E3"), 1, 0x5B))
    for _, unsound in ipairs { "FF 01 00 5B 7B 0C E2", "FF 02 00 5B 7B 0C E4", "FF 01 00 5B 8C A0 88", "FF 01" } do
      assert.is_nil(pelco.parse(bytes(before .. unsound), 1, 0x5B))
    end
  end)

  it("are fuzzed: in 20,000 streams of likely bytes, the first sound one is found and no other", function()
    local random, found = require("tectum.core.base").generator(1), 0
    local pieces = { "\255\1\0\89", "\255\1\0\89", "\255", "\1", "\0", "\89", "\90", "\91", "\165", "\0\0", "\140" }
    for _ = 1, 20000 do
      local stream, expected = "", nil
      for _ = 1, math.floor(random(0, 16)) do
        stream = stream .. pieces[math.floor(random(1, #pieces + 1))]
      end
      for at in stream:gmatch("()\255") do
        local _, address, zero, code, high, low, sum = stream:byte(at, at + 6)
        if sum and address == 1 and zero == 0 and code == 0x59 and (0x5A + high + low) % 256 == sum then
          expected = expected or (256 * high + low < 36000 and 256 * high + low or nil)
        end
      end
      assert(expected == pelco.parse(stream, 1, 0x59), ("%q"):format(stream))
      found = found + (expected and 1 or 0)
    end
    assert.is_true(found > 100)
  end)
end)

describe("a Pelco-D head", function()
  local stand = stands.new("pelco")

  it("asks for both positions, counts tilt downward, and says stop last", function()
    local e = stand:emulate { pan = { start = 45 }, tilt = { start = 45 } }
    local head = stand:open { timeout = 10 }
    assert.equal(bytes("FF 01 00 51 00 00 52  FF 01 00 53 00 00 54"), e:received())
    assert.same({ pan = 45, tilt = 45 }, head:pose())
    head:move { pan = 45, tilt = -45 }
    head:close()
    local sent = ""
    e:await(function()
      sent = sent .. e:received()
      return sent:sub(-7) == bytes("FF 01 00 00 00 00 01") and sent:find(bytes("FF 01 00 4B"), 15, true)
    end)
    assert.truthy(sent:find(bytes("FF 01 00 4B 11 94 F1  FF 01 00 4D 11 94 F3"), 1, true))
  end)

  it("repeats a move that was lost, and works across the seam behind it", function()
    local e = stand:emulate { pan = { start = 170 } }
    local head = stand:open { baud = 115200, pan = { zero = 180, min = -20, max = 20 }, patience = 20 }
    assert.near(-10, head:pose().pan, 1e-9)
    e:set { mute = true }
    head:move { pan = -5, tilt = 0 }
    local sent = ""
    e:await(function()
      sent = sent .. e:received()
      return sent:find(bytes("FF 01 00 4D"), 1, true)
    end)
    e:set { mute = false }
    head:wait()
    assert.near(175, e:angles().pan, 1e-9)
  end)

  it("does not go round the back, past its limits, though that way is shorter", function()
    local e = stand:emulate { pan = { start = -160 }, device = { speed = 2000 } }
    local head = stand:open { baud = 115200, pan = { min = -170, max = 170 } }
    head:move { pan = 5, tilt = 0 }
    e:await(function(state)
      return state.pan.angle == 5
    end)
    for _, pan in ipairs { -170, 170 } do
      head:move { pan = 165, tilt = 0 } -- The driver does not see where this takes it.
      head:move { pan = pan, tilt = 0 }
      head:wait()
      assert.near(pan, e:angles().pan, 1e-9)
    end
    assert.same({ -170, 170 }, { e:state().pan.lowest, e:state().pan.highest })
  end)

  it("holds a head whose stop command does not end a move", function()
    local e = stand:emulate { device = { runs_on = true, speed = 5 } }
    local head = stand:open { baud = 115200 }
    head:move { pan = 60, tilt = 0 }
    head:stop()
    head:wait()
    assert.is_true(e:state().pan.goal < 30)
  end)
end)
