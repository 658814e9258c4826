--- STS3215 servos with ids 1 and 2. Each has a stale goal at power-up, and clips a goal that is out of range.
local servo_line = require("spec.emulator.servo_line")

local DEGREES = 360 / 4096

local model = {
  registers = { [3] = { 777 }, [8] = 1, [11] = { 4095 }, [18] = 12, [42] = { 100 } },
  torque = 40,
  goal = 42,
  reply_level = 8,
  least_level = { read = 0, write = 1 },
}

function model.refresh(servo)
  local position = math.floor(servo.motor:angle() / DEGREES + 2048.5)
  servo:set(56, { position < 0 and 0x8000 - position or position })
  servo:set(66, servo.motor:moving() and 1 or 0)
end

function model.aim(servo)
  local goal, speed = servo:word(42), servo:word(46)
  goal = math.max(servo:word(9), math.min(goal >= 0x8000 and 0x8000 - goal or goal, servo:word(11)))
  local is_fine, zero_is_flat_out = servo[18] % 8 >= 4, servo[18] % 16 >= 8
  if speed > 0 or zero_is_flat_out then
    servo.motor:go((goal - 2048) * DEGREES, speed > 0 and speed * (is_fine and 1 or 50) * DEGREES or nil)
  end
end

return function(motors, send, options)
  return servo_line(model, motors, send, options)
end
