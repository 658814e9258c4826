--- Two servos that take Dynamixel 1.0 packets, as Feetech's also do.
---
--- `model` has `registers` (address to value, for words { value }), `torque`, `goal`, `reply_level`, and
---   refresh(servo)         brings the registers that it measures up to date
---   aim(servo)             follows a write of the goal, and may return error bits
---   least_level            { read, write }: the reply level from which each is answered
--- The option `registers` overrides the model's.
local PING, READ, WRITE = 1, 2, 3

local Servo = {}
Servo.__index = Servo

function Servo:word(address)
  return self[address] + 256 * self[address + 1]
end

function Servo:set(address, value)
  if type(value) == "table" then
    self[address], self[address + 1] = value[1] % 256, math.floor(value[1] / 256)
  else
    self[address] = value
  end
end

local function checksum(bytes)
  local sum = 0
  for i = 1, #bytes do
    sum = sum + bytes:byte(i)
  end
  return string.char(255 - sum % 256)
end

local function new_servo(motor, model, options)
  local servo = setmetatable({ motor = motor, alarms = 0 }, Servo)
  for address = 0, 255 do
    servo[address] = 0
  end
  for _, registers in ipairs({ model.registers, options.registers or {} }) do
    for address, value in pairs(registers) do
      servo:set(address, value)
    end
  end
  motor.holding = false
  return servo
end

return function(model, motors, send, options)
  local device, pending = {}, ""
  local servos = { new_servo(motors.pan, model, options), new_servo(motors.tilt, model, options) }

  local function write(servo, address, data)
    for i = 1, #data do
      servo[address + i - 1] = data:byte(i)
    end
    local sets_goal = address <= model.goal and model.goal < address + #data
    if sets_goal and options.goal_enables_torque ~= false then
      servo[model.torque] = 1
    end
    servo.motor.holding = servo[model.torque] == 1
    return servo.motor.holding and (sets_goal or address == model.torque) and model.aim(servo) or 0
  end

  local function execute(id, instruction, parameters)
    local servo, errors, data = servos[id], 0, ""
    model.refresh(servo)
    if instruction == READ then
      local address, size = parameters:byte(1, 2)
      for i = address, address + size - 1 do
        data = data .. string.char(servo[i])
      end
    elseif instruction == WRITE then
      errors = write(servo, parameters:byte(1), parameters:sub(2))
    elseif instruction ~= PING then
      errors = 0x40
    end
    if
      instruction == PING or servo[model.reply_level] >= model.least_level[instruction == READ and "read" or "write"]
    then
      local body = string.char(id, #data + 2, errors + servo.alarms) .. data
      send("\255\255" .. body .. checksum(body))
    end
  end

  function device.receive(bytes)
    pending = pending .. bytes
    while true do
      local start = pending:find("\255\255[^\255].")
      local last = start and start + 3 + pending:byte(start + 3)
      if not start or #pending < last then
        return
      end
      local body, sum = pending:sub(start + 2, last - 1), pending:sub(last, last)
      pending = pending:sub(last + 1)
      if sum == checksum(body) and servos[body:byte(1)] then
        execute(body:byte(1), body:byte(3), body:sub(4))
      end
    end
  end

  --- From now on, every reply of a servo carries these error bits.
  function device.alarm(id, bits)
    servos[id].alarms = bits
  end

  function device.poke(id, address, value)
    servos[id]:set(address, value)
  end

  return device
end
