--- A Pelco-D head with absolute positions. It is also the example of a driver written in Lua: it speaks its
--- protocol, and leaves limits, signs, waiting and signals to the safety layer.
local T = require("tectum")
local axes = require("tectum.heads.axes")
local errors = require("tectum.errors")
local serial = require("tectum.serial")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local uv = require("luv")
local pelco = {}

local STOP = 0x00
local CODES = { -- Pelco's tilt counts downward.
  pan = { set = 0x4B, ask = 0x51, answer = 0x59, sign = 1 },
  tilt = { set = 0x4D, ask = 0x53, answer = 0x5B, sign = -1 },
}
local FRAME_SIZE, TURN, ATTEMPTS = 7, 36000, 4
local FRESH_S = { moving = 0.02, resting = 0.25 } -- A reading takes 0.12 s at 2400 baud, so it serves several calls.
local STEADY_DEG, ARRIVED_DEG, GIVE_UP_S = 0.05, 0.5, 0.3
local LEG_DEG = 170 -- A head takes the shorter way round, which past half a turn leads outside its limits.

---@return table<string, tectum.Setting>
local function axis_fields()
  local help = "Pelco-D cannot set a move's speed: this only says how long one may take, degrees a second."
  return { speed = { type = "number", min = 0.1, max = 2000, default = 40, help = help } }
end

pelco.schema = settings.declare(
  "pelco head",
  tables.merge(serial.fields(2400, 0.2), axes.fields(axis_fields), {
    address = { type = "integer", min = 0, max = 255, default = 1, help = "The head's address on the line." },
    gap = { type = "number", min = 0, max = 2, default = 0.005, help = "The least pause between frames, seconds." },
  })
)

--- FF, the address, two command bytes, two data bytes and their sum.
---@param address integer
---@param code integer
---@param value integer
---@return string
function pelco.frame(address, code, value)
  local high, low = math.floor(value / 256), value % 256
  return string.char(0xFF, address, 0, code, high, low, (address + code + high + low) % 256)
end

--- The value in the first sound frame with that address and code. FF also occurs as data, so every place is tried.
---@param bytes string
---@param address integer
---@param code integer
---@return integer?
function pelco.parse(bytes, address, code)
  for at = 1, #bytes - FRAME_SIZE + 1 do
    local value = 256 * bytes:byte(at + 4) + bytes:byte(at + 5)
    if value < TURN and bytes:sub(at, at + FRAME_SIZE - 1) == pelco.frame(address, code, value) then
      return value
    end
  end
end

---@class tectum.Pelco: tectum.Driver
---@field port tectum.Serial
---@field target tectum.Pose? Until it is reached.
---@field leg tectum.Pose? What was last sent: the target, or a pose on the way to it.
---@field span { min: number, max: number } Where pan may be by now.
local Pelco = {}
Pelco.__index = Pelco

---@param code integer
---@param value integer
function Pelco:send(code, value)
  uv.sleep(math.max(0, math.ceil(1000 * (self.free_at - T.clock()))))
  self.port:write(pelco.frame(self.settings.address, code, value))
  self.free_at = T.clock() + 10 * FRAME_SIZE / self.settings.baud + self.settings.gap
end

--- Asks where an axis is, a few times if need be.
---@param axis string
---@return number degrees Within half a turn of the axis' zero.
function Pelco:ask(axis)
  local codes, given, heard = CODES[axis], self.settings, false
  for attempt = 1, ATTEMPTS do
    self.port:read(nil, 0) -- Whatever is waiting answers something else.
    self:send(codes.ask, 0)
    local bytes, deadline = "", T.clock() + 20 * FRAME_SIZE / given.baud + attempt * given.timeout
    while T.clock() < deadline do
      bytes = bytes .. self.port:read(nil, math.max(0, deadline - T.clock()))
      local value = pelco.parse(bytes, given.address, codes.answer)
      if value then
        self.free_at = T.clock() + given.gap
        return (codes.sign * value / 100 - given[axis].zero + 180) % 360 - 180 + given[axis].zero
      end
    end
    heard = heard or bytes ~= "" and bytes ~= pelco.frame(given.address, codes.ask, 0)
  end
  local cause, what = heard and "garbled" or "silent", heard and "only garbled replies" or "no reply"
  local text = "%s: %s from address %s at %s baud; check the wiring, the address, and that it reports positions"
  return errors.device(cause, text, self.name, what, given.address, given.baud) --[[@as number]]
end

function Pelco:send_target()
  local target, span = self.target, self.span
  if target then
    local pan = math.max(span.max - LEG_DEG, math.min(span.min + LEG_DEG, target.pan))
    self.leg, span.min, span.max = { pan = pan, tilt = target.tilt }, math.min(span.min, pan), math.max(span.max, pan)
    for _, axis in ipairs(axes.NAMES) do
      self:send(CODES[axis].set, math.floor(CODES[axis].sign * 100 * self.leg[axis] + 0.5) % TURN)
    end
  end
  self.still_since, self.resting = nil, false
end

function Pelco:measure()
  local last, pose = self.reading, { pan = self:ask("pan"), tilt = self:ask("tilt") }
  local is_steady = last and math.max(math.abs(pose.pan - last.pan), math.abs(pose.tilt - last.tilt)) <= STEADY_DEG
  local bound_for = (self.leg or pose).pan
  self.reading, self.read_at = pose, T.clock()
  self.span = { min = math.min(pose.pan, bound_for), max = math.max(pose.pan, bound_for) }
  self.resting = is_steady and self.still_since ~= nil
  self.still_since = is_steady and self.still_since or self.read_at
end

--- After a hang-up the port waits for the line to come back; the head may have lost its target with its power.
---@param action fun(self: tectum.Pelco)
function Pelco:persist(action)
  local ok, problem = pcall(action, self)
  if not ok and errors.kind_of(problem) and problem.cause == "hangup" then
    self:send_target()
    action(self)
  elseif not ok then
    error(problem, 0)
  end
end

---@param target tectum.Pose
function Pelco:move(target)
  self.target, self.repeats = target, 0
  self:persist(self.send_target)
end

---@return tectum.Pose
function Pelco:pose()
  if T.clock() > self.read_at + FRESH_S[self.resting and not self.target and "resting" or "moving"] then
    self:persist(self.measure)
  end
  return self.reading
end

--- Nothing acknowledges a move or announces its end. A head that rests elsewhere may have missed it.
---@return boolean
function Pelco:settled()
  local pose, target = self:pose(), self.target
  if target and self.leg.pan ~= target.pan and math.abs(pose.pan - self.leg.pan) < LEG_DEG / 2 then
    self:persist(self.send_target)
  elseif self.resting and target then
    local miss = math.max(math.abs(pose.pan - target.pan), math.abs(pose.tilt - target.tilt))
    local has_waited = self.read_at > self.still_since + GIVE_UP_S
    if has_waited and miss > ARRIVED_DEG and self.repeats < ATTEMPTS - 1 then
      self.repeats = self.repeats + 1
      self:persist(self.send_target)
    elseif has_waited or miss <= STEADY_DEG then
      self.target = nil
    end
  end
  return self.resting and not self.target
end

--- On some heads the stop command does not end an absolute move, so the present position follows it.
function Pelco:stop()
  self.target, self.leg = nil, nil
  self:send(STOP, 0)
  self:measure()
  self:move(self.reading)
  self.target = nil
end

function Pelco:close()
  self.port:close()
end

---@param keys table
---@return tectum.Pelco
function pelco.new(keys)
  local given = pelco.schema:resolve(keys)
  local stop_bytes = pelco.frame(given.address, STOP, 0)
  local port =
    T.serial { device = given.device, baud = given.baud, reconnect = given.reconnect, stop_bytes = stop_bytes }
  local head =
    setmetatable({ name = "pelco head on " .. given.device, settings = given, port = port, free_at = 0 }, Pelco)
  local answers, problem = pcall(head.measure, head)
  if not answers then
    port:close()
    error(problem, 0)
  end
  return head
end

return pelco
