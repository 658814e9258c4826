--- A Maestro with pan on channel 0 and tilt on 1, at 10 microseconds a degree. Options:
---   off      its outputs start off, as at power-up      address  it heeds only commands addressed to this number
---   crc      commands end in a CRC byte                 max_us   targets are clipped to this, by default 2000
local bit = require("bit")

local PROTOCOL_ERROR, CRC_ERROR = 0x10, 0x08
local DATA_BYTES = { [0x84] = 3, [0x87] = 3, [0x90] = 1, [0xA1] = 0 }

local function crc_of(bytes)
  local crc = 0
  for i = 1, #bytes do
    crc = bit.bxor(crc, bytes:byte(i))
    for _ = 1, 8 do
      crc = bit.rshift(crc % 2 == 1 and bit.bxor(crc, 0x91) or crc, 1)
    end
  end
  return crc
end

local function word(value)
  return string.char(value % 256, math.floor(value / 256))
end

return function(motors, send, options)
  local device, pending, errors = {}, "", 0
  local channels = { [0] = { motor = motors.pan, speed = 0 }, { motor = motors.tilt, speed = 0 } }
  motors.pan.holding, motors.tilt.holding = not options.off, not options.off

  local function go_limp(motor)
    motor:halt()
    motor.holding = false
  end

  function device.fail(bits)
    errors = bit.bor(errors, bits)
    go_limp(motors.pan)
    go_limp(motors.tilt)
  end

  local function set_target(channel, target)
    if target == 0 then
      return go_limp(channel.motor)
    end
    local ramps = channel.motor.holding and channel.speed > 0
    local us = math.max(992, math.min(target / 4, options.max_us or 2000))
    channel.motor.holding = true
    channel.motor:go((us - 1500) / 10, ramps and channel.speed * 2.5 or nil)
  end

  local function execute(command, number, low, high)
    local channel = channels[number]
    if command == 0xA1 then
      local reply = word(errors)
      errors = 0
      return reply
    elseif not channel then
      device.fail(PROTOCOL_ERROR)
    elseif command == 0x90 then
      return word(channel.motor.holding and math.floor(6000.5 + 40 * channel.motor:angle()) or 0)
    elseif command == 0x87 then
      channel.speed = low + 128 * high
    else
      set_target(channel, low + 128 * high)
    end
  end

  --- The next whole command: its size, its code and where its data starts.
  local function next_command()
    local start = pending:byte(1) == 0xAA and 4 or 2
    local command = pending:byte(start - 1) and bit.bor(pending:byte(start - 1), start == 4 and 0x80 or 0)
    local size = start - 1 + (DATA_BYTES[command] or 0) + (options.crc and 1 or 0)
    return #pending >= size and size or nil, command, start
  end

  function device.receive(bytes)
    pending = pending .. bytes
    local replies = ""
    for size, command, start in next_command do
      local packet = pending:sub(1, size)
      pending = pending:sub(size + 1)
      if not DATA_BYTES[command] then
        device.fail(PROTOCOL_ERROR)
      elseif options.crc and crc_of(packet:sub(1, -2)) ~= packet:byte(-1) then
        device.fail(CRC_ERROR)
      elseif not options.address or (start == 4 and packet:byte(2) == options.address) then
        replies = replies .. (execute(command, packet:byte(start, -1)) or "")
      end
    end
    if replies ~= "" then
      send(replies)
    end
  end

  return device
end
