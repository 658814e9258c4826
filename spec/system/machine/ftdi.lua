-- Runs inside the virtual machine, where the kernel's FTDI driver leads to an emulated Dynamixel head.
local T = require("tectum")
local uv = require("luv")
local webcam = require("spec.support.webcam")

local PORT, LIMITS = "/dev/ttyUSB0", { min = -60, max = 60 }
local SLOW = { min = -60, max = 60, speed = 3 } -- So that the plug is pulled during a move.

--- The host passes such a line on to qemu's monitor.
local function plug(command, is_present)
  print("\nmonitor: " .. command)
  io.stdout:flush()
  local deadline = T.clock() + 60
  while (uv.fs_stat(PORT) ~= nil) ~= is_present do
    assert(T.clock() < deadline, command .. " had no effect")
    uv.sleep(20)
  end
end

local function plug_in()
  plug("device_add usb-serial,chardev=head,id=ftdi,always-plugged=on", true)
end

describe("a head on an FTDI adapter", function()
  it("moves, reports an unplug as a hang-up, and goes on once it is plugged in again", function()
    plug_in()
    local head = T.head { "dynamixel", device = PORT, pan = LIMITS, tilt = SLOW, timeout = 1, patience = 20 }
    finally(function()
      head:close()
    end)
    head:move({ pan = 10, tilt = 0 })
    head:wait()
    assert.near(10, head:pose().pan, 0.2)
    head:move({ pan = 10, tilt = 60 })
    plug("device_del ftdi", false)
    assert.matches(PORT, webcam.failure("hangup", head.wait, head))
    plug_in()
    head:move({ pan = -10, tilt = head:pose().tilt })
    head:wait()
    assert.near(-10, head:pose().pan, 0.2)
  end)
end)
