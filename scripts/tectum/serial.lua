--- T.serial: a serial port, or a TCP connection that stands for one, for a driver that is written in Lua.
local base = require("tectum.core.base")
local core = require("tectum.core.serial")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local serial = {}

local SLICE_S = 0.05 -- Ctrl-C gets through between waits.
local MAX_READ, MAX_STOP_BYTES, MAX_WAIT_S = 2 ^ 20, 256, 3600

--- The settings of a line, which every serial head has.
---@param baud integer? The default.
---@param timeout number The default.
---@return table<string, tectum.Setting>
function serial.fields(baud, timeout)
  return {
    device = { type = "string", required = true, help = "A port such as /dev/ttyUSB0, or tcp://host:port." },
    baud = { type = "integer", min = 50, max = 2e7, default = baud, help = "Bits a second; 8N1, no flow control." },
    timeout = {
      type = "number",
      min = 0,
      max = 60,
      default = timeout,
      help = "How long a reply may take beyond its time on the wire, seconds.",
    },
    reconnect = {
      type = "number",
      min = 0,
      max = 3600,
      default = 2,
      off = true,
      help = "How long to wait for a line that was lost to come back, seconds.",
    },
  }
end

serial.schema = settings.declare(
  "serial",
  tables.merge(serial.fields(9600, 0.5), {
    stop_bytes = {
      type = "string",
      default = "",
      check = function(bytes, name)
        return #bytes <= MAX_STOP_BYTES and bytes
          or errors.usage("%s is %s bytes long, past the limit of %s", name, #bytes, MAX_STOP_BYTES)
      end,
      help = "What stops the device. It is sent from C on a signal, on close and on exit.",
    },
  })
)

---@class tectum.Serial
---@field settings table
---@field private line any Nil while it is lost.
---@field private closed boolean?
local Port = {}
Port.__index = Port

---@param keys table
---@return tectum.Serial
function serial.new(keys)
  local values = serial.schema:resolve(keys)
  return setmetatable({ settings = values, line = core.open(values.device, values.baud, values.stop_bytes) }, Port)
end

--- Opens a serial port, for a driver written in Lua.
---@param keys { device: string, baud: integer?, timeout: number?, reconnect: number|false?, stop_bytes: string? }
---@return tectum.Serial
function serial.open(keys)
  return current.open_device(serial, keys, false)
end

--- The serial ports of this machine, by name.
---@return { name: string, description: string, vendor: integer?, product: integer?, serial: string? }[]
function serial.ports()
  local ports = core.ports()
  table.sort(ports, function(a, b)
    return a.name < b.name
  end)
  return ports
end

--- Opens a lost line again.
---@private
function Port:reconnect()
  local values = self.settings
  local deadline = base.clock() + (values.reconnect or 0)
  while not self.line do
    local ok, outcome = pcall(core.open, values.device, values.baud, values.stop_bytes)
    if ok then
      self.line = outcome
    elseif errors.kind_of(outcome) ~= "device" then
      error(outcome, 0)
    elseif base.clock() >= deadline then
      errors.device("hangup", "%s: the line hung up and has not come back; check its cable", values.device)
    else
      require("luv").sleep(1000 * SLICE_S)
    end
  end
end

--- A hang-up raises, so that the driver knows of it. The call after that opens the line again.
---@private
---@param method string
---@param ... any
---@return any
function Port:call(method, ...)
  if self.closed then
    errors.usage("%s: this port is closed", method)
  end
  self:reconnect()
  local ok, outcome = pcall(self.line[method], self.line, ...)
  if ok then
    return outcome
  elseif errors.kind_of(outcome) and outcome.cause == "hangup" then
    self.line:close()
    self.line = nil
  end
  error(outcome, 0)
end

---@param bytes string
function Port:write(bytes)
  self:call("write", bytes)
end

--- Returns `count` bytes, or fewer if the time runs out. Without a count: whatever comes first.
---@param count integer?
---@param timeout number? Seconds; by default the port's, and the time that the bytes take on the wire.
---@return string
function Port:read(count, timeout)
  if count ~= nil and not (settings.is_finite(count) and count >= 0 and count <= MAX_READ and count % 1 == 0) then
    errors.usage("read: the count must be a whole number from 0 to %s, not %s", MAX_READ, errors.describe(count))
  elseif timeout ~= nil and not (settings.is_finite(timeout) and timeout >= 0 and timeout <= MAX_WAIT_S) then
    errors.usage("read: the timeout must be from 0 to %s seconds, not %s", MAX_WAIT_S, errors.describe(timeout))
  end
  local deadline = base.clock() + (timeout or self.settings.timeout + 10 * (count or 1) / self.settings.baud)
  local bytes = ""
  while #bytes < (count or 1) do
    local is_late = base.clock() >= deadline
    local more = self:call("read", (count or MAX_READ) - #bytes, math.min(deadline, base.clock() + SLICE_S))
    bytes = bytes .. more
    if is_late and more == "" then
      break
    end
  end
  return bytes
end

--- Sends `stop_bytes`, and frees the port.
function Port:close()
  if self.line then
    self.line:close()
  end
  self.line, self.closed = nil, true
end

return serial
