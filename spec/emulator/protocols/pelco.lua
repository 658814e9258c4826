--- A Pelco-D head. Options: `address`, `speed`, `acknowledges` (with the four-byte general reply), and
--- `runs_on` (the stop command does not end an absolute move).
return function(motors, send, options)
  local device, input, address, speed = {}, "", options.address or 1, options.speed or 300

  local function answer(code, degrees)
    local value = math.floor(degrees * 100 + 0.5) % 36000
    local high, low = math.floor(value / 256), value % 256
    send(string.char(255, address, 0, code, high, low, (address + code + high + low) % 256))
  end

  local function execute(code, value, sum)
    local degrees = value > 18000 and value / 100 - 360 or value / 100
    if code == 0x51 then
      return answer(0x59, motors.pan:angle())
    elseif code == 0x53 then
      return answer(0x5B, -motors.tilt:angle())
    elseif code == 0x4B then
      local from = motors.pan:angle()
      motors.pan:go(degrees - 360 * math.floor((degrees - from) / 360 + 0.5), speed) -- The shorter way round.
    elseif code == 0x4D then
      motors.tilt:go(-degrees, speed)
    elseif code == 0 and not options.runs_on then
      motors.pan:halt()
      motors.tilt:halt()
    end
    if options.acknowledges then
      send(string.char(255, address, 0, sum))
    end
  end

  function device.receive(bytes)
    input = input .. bytes
    while #input >= 7 do
      local sync, to, first, second, high, low, sum = input:byte(1, 7)
      local is_frame = sync == 255 and (to + first + second + high + low) % 256 == sum
      if is_frame and to == address then
        execute(second, 256 * high + low, sum)
      end
      input = input:sub(is_frame and 8 or 2)
    end
  end

  function device.speed(degrees_a_second)
    speed = degrees_a_second
  end

  return device
end
