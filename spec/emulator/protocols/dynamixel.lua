--- Two Dynamixel X servos in Protocol 2.0. Options: `ids`, `model`, `turns` (counted while the torque is off), and
--- `registers`, which presets single bytes by their address.
local bit = require("bit")

local HEADER = "\255\255\253\0"
local DEGREES = 360 / 4096
local RANGE, LIMIT, ACCESS = 4, 6, 7

local function crc(bytes)
  local sum = 0
  for i = 1, #bytes do
    for place = 7, 0, -1 do
      local carry = bit.band(bit.bxor(bit.rshift(sum, 15), bit.rshift(bytes:byte(i), place)), 1)
      sum = bit.band(bit.bxor(sum * 2, carry * 0x8005), 0xffff)
    end
  end
  return sum
end

local function word(value)
  return string.char(value % 256, math.floor(value / 256))
end

local function word_at(bytes, at)
  return bytes:byte(at) + 256 * bytes:byte(at + 1)
end

local Servo = {}
Servo.__index = Servo

function Servo:put(address, size, value)
  for i = 0, size - 1 do
    self.memory[address + i] = math.floor(value / 256 ^ i) % 256
  end
end

function Servo:get(address, size)
  local value = 0
  for i = size - 1, 0, -1 do
    value = 256 * value + (self.memory[address + i] or 0)
  end
  return size == 4 and bit.tobit(value) or value
end

local function new_servo(id, motor, options)
  local servo = setmetatable({ id = id, motor = motor, memory = {}, turns = options.turns or 0 }, Servo)
  motor.holding = false
  servo:put(0, 2, options.model or 1060)
  servo:put(11, 1, 3)
  servo:put(48, 4, 4095)
  servo:put(68, 1, 2)
  servo:put(116, 4, 100) -- A stale goal, which a careless driver would chase.
  for address, value in pairs(options.registers or {}) do
    servo.memory[address] = value
  end
  return servo
end

function Servo:read(address, size)
  local moving, bytes = self.motor:moving() and 1 or 0, {}
  self:put(122, 1, moving)
  self:put(123, 1, 1 + moving)
  self:put(132, 4, math.floor(2048.5 + self.motor:angle() / DEGREES) + 4096 * self.turns)
  for i = 1, size do
    bytes[i] = self.memory[address + i - 1] or 0
  end
  return string.char(unpack(bytes))
end

--- Returns the error's number.
function Servo:write(address, bytes)
  local last, goal = address + #bytes - 1, self:get(116, 4)
  local sets_goal = address <= 116 and last >= 119
  if address < 64 and self:get(64, 1) == 1 then
    return ACCESS
  elseif sets_goal and self:get(98, 1) == 255 then
    return RANGE
  end
  for i = 1, #bytes do
    self.memory[address + i - 1] = bytes:byte(i)
  end
  if sets_goal and (self:get(116, 4) > self:get(48, 4) or self:get(116, 4) < self:get(52, 4)) then
    self:put(116, 4, goal)
    return LIMIT
  end
  if self.shut_down then
    self:put(64, 1, 0)
  end
  self.motor.holding = self:get(64, 1) == 1
  if self.motor.holding and (sets_goal or address == 64) then
    local velocity = self:get(112, 4)
    self.turns = 0
    self.motor:go((self:get(116, 4) - 2048) * DEGREES, velocity > 0 and velocity * 0.229 * 6 or nil)
  end
  return 0
end

function Servo:status(error, data)
  local body = ("\85" .. string.char(error + (self:get(70, 1) > 0 and 128 or 0)) .. data):gsub("\255\255\253", "%0\253")
  local packet = HEADER .. string.char(self.id) .. word(#body + 2) .. body
  return packet .. word(crc(packet))
end

return function(motors, send, options)
  local ids, device, input = options.ids or { 1, 2 }, {}, ""
  local servos = { [ids[1]] = new_servo(ids[1], motors.pan, options) }
  servos[ids[2]] = servos[ids[2]] or new_servo(ids[2], motors.tilt, options)

  local function answer(servo, level, error, data)
    if servo and servo:get(68, 1) >= level then
      local packet = servo:status(error, data)
      send(ids[1] == ids[2] and packet:sub(1, -2) .. string.char(255 - packet:byte(-1)) or packet) -- Two collide.
    end
  end

  local function execute(servo, instruction, data)
    if instruction == 0x82 then
      for at = 5, #data do
        local listed = servos[data:byte(at)]
        if not listed then
          break -- Each waits for the one before.
        end
        answer(listed, 1, 0, listed:read(word_at(data, 1), word_at(data, 3)))
      end
    elseif instruction == 0x83 then
      for at = 5, #data, 1 + word_at(data, 3) do
        if servos[data:byte(at)] then
          servos[data:byte(at)]:write(word_at(data, 1), data:sub(at + 1, at + word_at(data, 3)))
        end
      end
    elseif servo and instruction == 1 then
      answer(servo, 0, 0, servo:read(0, 2) .. "\45")
    elseif servo and instruction == 2 then
      answer(servo, 1, 0, servo:read(word_at(data, 1), word_at(data, 3)))
    elseif servo then
      answer(servo, 2, instruction == 3 and servo:write(word_at(data, 1), data:sub(3)) or 2, "")
    end
  end

  function device.receive(bytes)
    input = input .. bytes
    while true do
      input = input:sub(input:find(HEADER, 1, true) or -3)
      local size = #input >= 7 and 7 + word_at(input, 6)
      if not size or #input < size then
        return
      elseif word_at(input, size - 1) == crc(input:sub(1, size - 2)) then
        local data = input:sub(9, size - 2):gsub("\255\255\253\253", "\255\255\253")
        execute(servos[input:byte(5)], input:byte(8), data)
      end
      input = input:sub(size + 1)
    end
  end

  function device.overload(id)
    local servo = servos[id]
    servo.motor:halt()
    servo.shut_down, servo.motor.holding, servo.memory[64], servo.memory[70] = true, false, 0, 0x20
  end

  function device.remove(id)
    servos[id] = nil
  end

  function device.peek(id, address, size)
    return servos[id]:get(address, size)
  end

  function device.poke(id, address, size, value)
    servos[id]:put(address, size, value)
  end

  return device
end
