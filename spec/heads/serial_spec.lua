local T = require("tectum")
local files = require("spec.support.files")
local stands = require("spec.support.stand")
local uv = require("luv")

local assert_fails = stands.assert_fails

describe("T.serial", function()
  local stand = stands.new("pelco")

  for _, transport in ipairs { "pty", "tcp" } do
    it("passes every byte, ends its waits, and tells a hang-up from silence, over " .. transport, function()
      local e = stand:emulate { transport = transport, faults = { echo = true, mute = true } }
      local port =
        stand:keep(T.serial { device = e.device, baud = 115200, timeout = 20, reconnect = 20, stop_bytes = "\0!" })
      local all = string.char(require("tectum.tables").unpack(T.range(0, 255))):rep(8)
      port:write(all)
      assert.equal(all:sub(1, 3), port:read(3))
      assert.equal(all:sub(4), port:read(#all - 3))
      assert.equal("", port:read(1, 0.01))
      assert_fails("busy", "in use", T.serial, { device = e.device })

      e:unplug()
      assert_fails("hangup", "hung up", port.read, port, 1)
      e:plug()
      port:write("again")
      assert.equal("again", port:read(5))

      e:received()
      port:close()
      local last = ""
      e:await(function()
        last = last .. e:received()
        return last == "\0!"
      end)
      assert.error_matches(function()
        port:write("x")
      end, "write: this port is closed")
    end)
  end

  it("has one owner under any name, and does not pass it on to child processes", function()
    local e = stand:emulate { transport = "pty" }
    local port = stand:keep(T.serial { device = e.device })
    local terminal = uv.fs_realpath(e.device)
    assert_fails("busy", "in use", T.serial, { device = terminal })
    assert.is_nil(files.output({ "ls", "-l", "/proc/self/fd" }):find(terminal .. "\n", 1, true))
    port:close()
    stand:keep(T.serial { device = terminal })
  end)

  it("says why a device cannot be opened", function()
    local e = stand:emulate()
    e:unplug()
    assert_fails("missing", "cannot connect", T.serial, { device = e.device })
    assert_fails("missing", "/none: cannot open it: No such file", T.serial, { device = e.folder .. "/none" })
    assert_fails("unsupported", "not a serial port", T.serial, { device = files.write(e.folder .. "/text", "") })
    for _, device in ipairs { "tcp://127.0.0.1", "tcp://127.0.0.1:70000", "tcp://:1", "udp://127.0.0.1:1" } do
      assert.equal("usage", assert_fails(nil, "a path or tcp://host:port", T.serial, { device = device }).kind)
    end
  end)

  it("refuses bad arguments", function()
    local port = stand:keep(T.serial { device = stand:emulate().device })
    assert_fails(nil, "device is missing", T.serial, {})
    assert_fails(nil, "past the limit of 256", T.serial, { device = "", stop_bytes = ("x"):rep(257) })
    assert_fails(nil, "must be a string of bytes, not 7", port.write, port, 7)
    assert_fails(nil, "the count must be a whole number", port.read, port, 1.5)
    assert_fails(nil, "the timeout must be from 0 to 3600 seconds, not inf", port.read, port, 1, math.huge)
  end)
end)
