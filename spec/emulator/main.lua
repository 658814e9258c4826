--- luajit spec/emulator/main.lua FOLDER OPTIONS: plays a head until its standard input closes. See README.md.
package.path = arg[0]:gsub("spec/emulator/main.lua$", "?.lua;") .. package.path
local lines = require("spec.emulator.line")
local messages = require("spec.emulator.messages")
local motor = require("spec.emulator.motor")
local sockets = require("spec.emulator.sockets")
local uv = require("luv")

local MAX_LOG = 10000

local folder, options = arg[1], messages.decode(arg[2])
local power_up = require("spec.emulator.protocols." .. options.protocol)
local faults = options.faults or {}
local motors = { pan = motor.new(options.pan or {}, faults), tilt = motor.new(options.tilt or {}, faults) }
local device, line, socket, plugged
local log, starts = {}, 0

local function receive(bytes)
  log[math.min(#log + 1, MAX_LOG)] = bytes
  line:hear(bytes)
  if not (faults.mute or line:strikes("deaf")) then
    device.receive(bytes)
  end
  line:flush()
end

socket = sockets[options.transport or "tcp"](options.path or folder .. "/port", receive)

local commands = {}

function commands.power_cycle()
  for _, each in pairs(motors) do
    each:halt()
    each.holding = true
  end
  starts = starts + 1
  line = lines.new(options.baud, faults, function(bytes)
    socket:write(bytes)
  end)
  device = power_up(motors, function(bytes)
    line:reply(bytes)
  end, options.device or {})
end

function commands.plug()
  if not plugged then
    plugged = true
    socket.plug()
  end
end

function commands.unplug(seconds)
  if plugged then
    plugged = false
    socket.unplug()
    commands.power_cycle()
  end
  if seconds then
    uv.update_time()
    uv.new_timer():start(math.floor(1000 * seconds), 0, commands.plug)
  end
end

function commands.set(changes)
  local was_jammed = faults.jam
  for key, value in pairs(changes) do
    faults[key] = value
  end
  if faults.jam ~= was_jammed then
    motors.pan:replan()
    motors.tilt:replan()
  end
end

function commands.angles(time)
  return { pan = motors.pan:camera_angle(time), tilt = motors.tilt:camera_angle(time) }
end

function commands.state()
  return { pan = motors.pan:state(), tilt = motors.tilt:state(), starts = starts }
end

function commands.received()
  local bytes = table.concat(log)
  log = {}
  return bytes
end

function commands.inject(bytes)
  line:put(bytes, 0)
  line:flush()
end

function commands.call(name, ...)
  return device[name](...)
end

function commands.device()
  return socket.device
end

local function serve(client)
  local text = ""
  client:read_start(function(_, more)
    if not more then
      return client:close()
    end
    text = (text .. more):gsub("([^\n]*)\n", function(request)
      local words = messages.decode(request)
      local ok, value = pcall(commands[words[1]], unpack(words, 2, table.maxn(words)))
      client:write(messages.encode({ ok = ok, value = value }) .. "\n")
      return ""
    end)
  end)
end

math.randomseed(options.seed or 1)
commands.power_cycle()
commands.plug()

local control = uv.new_pipe()
assert(control:bind(folder .. "/control"))
control:listen(4, function()
  local client = uv.new_pipe()
  control:accept(client)
  serve(client)
end)

uv.new_timer():start(1, 1, function()
  if device.tick then
    device.tick()
  end
  line:flush()
end)

uv.new_signal():start("sigpipe", function() end)

local input = uv.new_pipe()
input:open(0)
input:read_start(function(_, more)
  if not more then
    os.exit(0)
  end
end)

io.stdout:write("ready\n")
io.stdout:flush()
uv.run()
