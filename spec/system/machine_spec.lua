-- Boots a virtual machine, so that the product meets the kernel's own drivers. Its specs are in machine/.
local emulator = require("spec.support.emulator")
local files = require("spec.support.files")
local uv = require("luv")

local BUILD = assert(uv.fs_realpath(os.getenv("TECTUM_BUILD") or "build"))

local QEMU = [[
  timeout 600 qemu-system-x86_64 -accel tcg -m 768 -nic none -nodefaults -display none -no-reboot -serial stdio
  -kernel "$BUILD/machine/vmlinuz" -initrd "$BUILD/machine/initrd" -append 'console=ttyS0 quiet loglevel=1 panic=-1'
  -virtfs local,path=/usr,mount_tag=usr,security_model=none,readonly=on,multidevs=remap
  -virtfs local,path=.,mount_tag=source,security_model=none,readonly=on,multidevs=remap
  -virtfs "local,path=$BUILD,mount_tag=build,security_model=none,readonly=on,multidevs=remap"
  -usb -chardev "socket,id=head,path=$SOCKETS/head" -monitor "pipe:$SOCKETS/monitor" </dev/null 2>&1]]

--- Returns what the guest printed.
local function boot(folder)
  files.output({ "mkfifo", folder .. "/monitor.in", folder .. "/monitor.out" })
  local monitor = assert(io.open(folder .. "/monitor.in", "r+"))
  local function quoted(text)
    return "'" .. text:gsub("'", [['\'']]) .. "'"
  end
  local command = ("BUILD=%s SOCKETS=%s;"):format(quoted(BUILD), quoted(folder)) .. QEMU:gsub("\n", " ")
  local console, lines = assert(io.popen(command)), {}
  for line in console:lines() do
    lines[#lines + 1] = line:gsub("\r", "")
    local order = lines[#lines]:match("^monitor: (.*)")
    if order then
      monitor:write(order, "\n"):flush()
    end
  end
  console:close()
  monitor:close()
  return table.concat(lines, "\n")
end

describe("the virtual machine", function()
  it("passes V4L2 capture on vivid, and an FTDI unplug", function()
    local folder = files.folder()
    local head = emulator.start({ protocol = "dynamixel", transport = "unix", path = folder .. "/head" })
    finally(function()
      head:close()
      files.remove(folder)
    end)
    local output = boot(folder)
    local _, passed = output:gsub("\nok %d+", "")
    assert(passed > 0 and passed == tonumber(output:match("\n1%.%.(%d+)")), output)
    assert.near(-10, head:angles().pan, 0.2)
  end)
end)
