--- A PTU-D46. Options:
---   quiet        echo off and terse from the start      line_end     "\r\n" by default
---   uncalibrated its limits read 0 until a reset        calibration  seconds that it calibrates on its first contact
---   slaved       { pan, tilt }: targets that it holds   resolution   { pan, tilt }: arc seconds a position
local uv = require("luv")

local BANNER = "\r\n### PAN-TILT CONTROLLER\r\n### v2.14.0\r\nInitializing..."

local function now()
  return uv.hrtime() / 1e9
end

return function(motors, send, options)
  local device = {}
  local resolution = options.resolution or { pan = 185.1428, tilt = 185.1428 }
  local echo, verbose, slaved = not options.quiet, not options.quiet, options.slaved ~= nil
  local calibrated, busy_until, has_booted = not options.uncalibrated, nil, not options.calibration
  local typed, waiting = "", ""

  local function new_axis(key, name, sign, low, high)
    local finer = 185.1428 / resolution[key]
    return {
      name = name,
      motor = motors[key],
      resolution = resolution[key],
      degrees = sign * resolution[key] / 3600,
      low = math.ceil(low * finer),
      high = math.floor(high * finer),
      fastest = math.floor(2902 * finer),
      speed = 1000,
      held = slaved and options.slaved[key] or nil,
    }
  end
  local axes = { P = new_axis("pan", "Pan", -1, -3090, 3090), T = new_axis("tilt", "Tilt", 1, -907, 604) }

  local function value(number, words, axis)
    return "* " .. (verbose and words:gsub("#", number):gsub("@", axis.name) or number)
  end
  local function limits(axis)
    return calibrated and axis.low or 0, calibrated and axis.high or 0
  end
  local function count(axis, degrees)
    return math.floor(degrees / axis.degrees + 0.5)
  end
  local function run(axis, target)
    axis.held = slaved and target or nil
    if not slaved then
      axis.motor:go(target * axis.degrees, axis.speed * math.abs(axis.degrees))
    end
  end

  local queries = {
    P = function(axis)
      return value(count(axis, axis.motor:angle()), "Current @ position is #", axis)
    end,
    O = function(axis)
      return value(axis.held or count(axis, axis.motor.goal), "Target @ position is #", axis)
    end,
    R = function(axis)
      return value(axis.resolution, "# seconds arc per @ position", axis)
    end,
    N = function(axis)
      return value(limits(axis), "Minimum @ position is #", axis)
    end,
    X = function(axis)
      return value(select(2, limits(axis)), "Maximum @ position is #", axis)
    end,
    L = function(axis)
      return value(31, "Minimum @ speed is # positions/sec", axis)
    end,
    U = function(axis)
      return value(axis.fastest, "Maximum @ speed is # positions/sec", axis)
    end,
  }

  local setters = {
    P = function(axis, target)
      local low, high = limits(axis)
      if target > high then
        return ("! Maximum allowable %s position is %d"):format(axis.name, high)
      elseif target < low then
        return ("! Minimum allowable %s position is %d"):format(axis.name, low)
      end
      run(axis, target)
    end,
    S = function(axis, speed)
      if speed > axis.fastest or speed < 31 then
        return ("! %s speed cannot exceed %d positions/sec"):format(axis.name, axis.fastest)
      end
      axis.speed = speed
    end,
  }

  local function calibrate(seconds)
    send("!T")
    busy_until = now() + seconds
  end

  local commands = {
    CI = function() end,
    LE = function() end,
    ED = function()
      echo = false
    end,
    FT = function()
      verbose = false
    end,
    H = function()
      motors.pan:halt()
      motors.tilt:halt()
    end,
    I = function()
      slaved = false
      for _, axis in pairs(axes) do
        if axis.held then
          run(axis, axis.held)
        end
      end
    end,
  }

  local function execute(command)
    local letters, number = command:upper():match("^(%a+)(%-?%d*)$")
    local axis = letters and axes[letters:sub(1, 1)]
    local action = axis and (number == "" and queries or setters)[letters:sub(2)] or commands[letters]
    return not action and "! Illegal command" or action(axis, tonumber(number)) or "*"
  end

  function device.receive(bytes)
    if not has_booted then
      has_booted = true
      send(BANNER)
      calibrate(options.calibration)
    end
    waiting = waiting .. bytes
    while waiting ~= "" and not busy_until do
      local character = waiting:sub(1, 1)
      waiting = waiting:sub(2)
      if character ~= " " and character ~= "\r" then
        typed = typed .. character
      elseif typed == "R" then
        typed = ""
        calibrate(0.05)
      elseif typed ~= "" then
        send((echo and typed .. character or "") .. execute(typed) .. (options.line_end or "\r\n"))
        typed = ""
      end
    end
  end

  function device.tick()
    if busy_until and now() > busy_until then
      busy_until, calibrated = nil, true
      send("!T!P!P*")
      device.receive("")
    end
  end

  return device
end
