--- The wire from a device to its driver: slow, and faulty on request.
local bit = require("bit")
local uv = require("luv")
local line = {}

local PIECE_GAP_S = 0.001

local function now()
  return uv.hrtime() / 1e9
end

local Line = {}
Line.__index = Line

function line.new(baud, faults, write)
  local self = { byte_s = baud and 10 / baud or 0, faults = faults, write = write, queue = {}, free_at = 0 }
  self.owed = { corrupt = 0, drop = 0, deaf = 0 }
  return setmetatable(self, Line)
end

--- Sends what is due.
function Line:flush()
  while self.queue[1] and self.queue[1].time <= now() do
    self.write(table.remove(self.queue, 1).bytes)
  end
end

function Line:occupy(seconds)
  self.free_at = math.max(self.free_at, now()) + seconds
end

function Line:put(bytes, wait_s)
  self:occupy(wait_s + #bytes * self.byte_s)
  table.insert(self.queue, { time = self.free_at, bytes = bytes })
end

--- A request takes its time on the wire too, and may come back.
function Line:hear(bytes)
  if self.faults.echo then
    self:put(bytes, 0)
  else
    self:occupy(#bytes * self.byte_s)
  end
end

--- Whether this reply is one of the share that has the fault.
function Line:strikes(fault)
  self.owed[fault] = self.owed[fault] + (self.faults[fault] or 0)
  if self.owed[fault] >= 1 then
    self.owed[fault] = self.owed[fault] - 1
    return true
  end
end

function Line:damage(bytes)
  local at = math.random(#bytes)
  if self:strikes("corrupt") then
    bytes = bytes:sub(1, at - 1) .. string.char(bit.bxor(bytes:byte(at), 2 ^ math.random(0, 7))) .. bytes:sub(at + 1)
  end
  if self:strikes("drop") then
    bytes = math.random() < 0.5 and "" or bytes:sub(1, at - 1) .. bytes:sub(at + 1)
  end
  return bytes
end

function Line:reply(bytes)
  local faults = self.faults
  if faults.mute or bytes == "" then
    return
  end
  local wait_s = (faults.delay or 0) + (faults.late or 0)
  bytes, faults.late = (faults.noise or "") .. self:damage(bytes), nil
  while #bytes > 0 do
    local count = faults.split and math.random(math.min(#bytes, 16)) or #bytes
    self:put(bytes:sub(1, count), wait_s)
    bytes, wait_s = bytes:sub(count + 1), PIECE_GAP_S
  end
end

return line
