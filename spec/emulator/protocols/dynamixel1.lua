--- AX-12 servos, or MX-28 with the option `mx`, with ids 1 and 2. Each has a stale goal at power-up.
local servo_line = require("spec.emulator.servo_line")

return function(motors, send, options)
  local top, middle, degrees, rpm = 1023, 512, 300 / 1023, 0.111
  if options.mx then
    top, middle, degrees, rpm = 4095, 2048, 360 / 4096, 0.114
  end
  local model = {
    registers = {
      [0] = { options.mx and 29 or 12 },
      [8] = { top },
      [14] = { 1023 },
      [16] = 2,
      [30] = { 100 },
      [34] = { 1023 },
    },
    torque = 24,
    goal = 30,
    reply_level = 16,
    least_level = { read = 1, write = 2 },
  }

  function model.refresh(servo)
    servo:set(36, { math.floor(servo.motor:angle() / degrees + middle + 0.5) })
    servo:set(46, servo.motor:moving() and 1 or 0)
  end

  function model.aim(servo)
    local goal, speed = servo:word(30), servo:word(32)
    if goal < servo:word(6) or goal > servo:word(8) then
      return 0x02
    elseif speed > 1023 then
      return 0x08
    end
    servo.motor:go((goal - middle) * degrees, speed > 0 and speed * rpm * 6 or nil)
  end

  return servo_line(model, motors, send, options)
end
