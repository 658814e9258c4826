--- An EVI-D70, or a BRC-H700 with the option `brc`. Other options:
---   hasty         a move completes at once, and only another move ends it
---   queues        a second move waits for the first, and a stop does not end either
---   networked     broadcasts, cancels and the status inquiry get no answer
---   forgetful     moves never complete
---   standby       every command is refused
---   initializing  how many status inquiries find it still initializing
---   address       by default 1
local D70 = {
  pan = { nibbles = 4, low = -2267, high = 2267, degrees = 0.075, codes = 0x18, top_speed = 100 },
  tilt = { nibbles = 4, low = -400, high = 1200, degrees = 0.075, codes = 0x17, top_speed = 90 },
}
local BRC = {
  pan = { nibbles = 5, low = -35416, high = 35416, degrees = -1 / 208.32, codes = 0x18, top_speed = 60 },
  tilt = { nibbles = 4, low = -6250, high = 18749, degrees = 1 / 208.32, codes = 0x18, top_speed = 60 },
}

local function to_nibbles(value, count)
  local digits = ("%05x"):format(value % 16 ^ count):sub(-count)
  return (digits:gsub(".", function(digit)
    return string.char(tonumber(digit, 16))
  end))
end

local function from_nibbles(bytes)
  local value = 0
  for i = 1, #bytes do
    value = 16 * value + bytes:byte(i)
  end
  return value >= 16 ^ #bytes / 2 and value - 16 ^ #bytes or value
end

return function(motors, send, options)
  local device, pending = {}, ""
  local model, address = options.brc and BRC or D70, options.address or 1
  local initializing = options.initializing or 0
  local moves = {} -- The first is running.

  local function reply(...)
    send(string.char(0x80 + 16 * address, ...) .. "\255")
  end

  local function halt()
    motors.pan:halt()
    motors.tilt:halt()
  end

  local function run(move)
    for name, axis in pairs(model) do
      motors[name]:go(move[name].count * axis.degrees, axis.top_speed * move[name].code / axis.codes)
    end
  end

  local function remove(index, ...)
    reply(...)
    table.remove(moves, index)
    if index == 1 then
      halt()
      return moves[1] and run(moves[1])
    end
  end

  local function cancel(socket)
    for index, move in ipairs(moves) do
      if move.socket == socket then
        return remove(index, 0x60 + socket, 0x04)
      end
    end
    reply(0x60 + socket, 0x05)
  end

  --- Acknowledges a command and returns its socket, or refuses it.
  local function accept(is_valid)
    local socket = moves[1] and 3 - moves[1].socket or 1
    if not is_valid then
      reply(0x60, 0x02)
    elseif #moves == 2 then
      reply(0x60, 0x03)
    elseif options.standby or initializing > 0 then
      reply(0x60 + socket, 0x41)
    else
      reply(0x40 + socket)
      return socket
    end
  end

  local function interrupt()
    if moves[1] and not options.queues then
      remove(1, 0x60 + moves[1].socket, 0x04)
    end
  end

  local function absolute(data)
    local move = {
      pan = { code = data:byte(1), count = from_nibbles(data:sub(3, -5)) },
      tilt = { code = data:byte(options.brc and 1 or 2), count = from_nibbles(data:sub(-4)) },
    }
    local is_valid = #data == 6 + model.pan.nibbles and not (options.brc and data:byte(2) ~= 0)
    for name, axis in pairs(model) do
      local code, count = move[name].code, move[name].count
      is_valid = is_valid and code >= 1 and code <= axis.codes and count >= axis.low and count <= axis.high
    end
    move.socket = accept(is_valid)
    if move.socket and options.hasty then
      run(move)
      reply(0x50 + move.socket)
    elseif move.socket then
      interrupt()
      table.insert(moves, move)
      run(moves[1])
    end
  end

  local function drive(data)
    local socket = accept(data:match("^[\1-\24][\1-\24]\3\3$"))
    if socket then
      interrupt()
      reply(0x50 + socket)
    end
  end

  local function report_position()
    local nibbles = ""
    for _, name in ipairs({ "pan", "tilt" }) do
      nibbles = nibbles .. to_nibbles(math.floor(motors[name]:angle() / model[name].degrees + 0.5), model[name].nibbles)
    end
    reply(0x50, nibbles:byte(1, -1))
  end

  local function execute(body)
    if body:sub(1, 3) == "\1\6\2" then
      absolute(body:sub(4))
    elseif body:sub(1, 3) == "\1\6\1" then
      drive(body:sub(4))
    elseif body == "\9\6\18" then
      report_position()
    elseif options.networked then
      return
    elseif body == "\9\6\16" then
      reply(0x50, initializing > 0 and 0x10 or 0x20, 0)
      initializing = initializing - 1
    elseif body == "\33" or body == "\34" then
      cancel(body:byte(1) - 0x20)
    else
      reply(0x60, 0x02)
    end
  end

  function device.receive(bytes)
    pending = (pending .. bytes):gsub("([^\255])([^\255]*)\255", function(header, body)
      if header:byte() == 0x80 + address then
        execute(body)
      elseif header == "\136" and not options.networked then
        send(body == "\48\1" and "\136\48" .. string.char(address + 1, 255) or header .. body .. "\255")
      end
      return ""
    end)
  end

  function device.tick()
    if moves[1] and not (options.forgetful or motors.pan:moving() or motors.tilt:moving()) then
      remove(1, 0x50 + moves[1].socket)
    end
  end

  --- Gives up the move that is running.
  function device.fail()
    remove(1, 0x60 + moves[1].socket, 0x41)
  end

  return device
end
