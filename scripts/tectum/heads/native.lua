--- The heads whose protocols are in C: their settings, and opening one.
local axes = require("tectum.heads.axes")
local base = require("tectum.core.base")
local core = require("tectum.core.head")
local errors = require("tectum.errors")
local serial = require("tectum.serial")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local native = {}

---@class tectum.Protocol
---@field baud integer? The factory's rate; none for a head that has no serial line.
---@field timeout number? The default for how long a reply may take, seconds.
---@field fields table<string, tectum.Setting>? Its own settings. They replace common ones of the same name.
---@field axis (fun(index: integer, name: string): table<string, tectum.Setting>)? The same for pan (1) and tilt (2).
---@field check fun(values: table, name: string)? Raises, or adds values for the driver: numbers, booleans and text.

--- A `check` that the two axes differ in a key.
---@param key string
---@return fun(values: table, name: string)
function native.distinct(key)
  return function(values, name)
    if values.pan[key] == values.tilt[key] then
      errors.usage("%s: pan.%s and tilt.%s are both %s; each axis needs its own", name, key, key, values.pan[key])
    end
  end
end

--- The settings as the driver looks them up: "baud", "pan.id".
---@param values table
---@return table<string, number|boolean|string>
local function flattened(values)
  local flat = {}
  for key, value in pairs(values) do
    if type(value) == "table" then
      for inner, inner_value in pairs(value) do
        flat[key .. "." .. inner] = inner_value
      end
    else
      flat[key] = value
    end
  end
  return flat
end

--- Raises for limits that the device cannot reach: it would clip or refuse such moves by itself.
---@param title string
---@param values table
---@param traits table
local function check_travel(title, values, traits)
  for _, name in ipairs(axes.NAMES) do
    local axis, slack = values[name], math.abs(traits.step[name]) * values[name].scale + 1e-9
    local one, other = axes.from_motor(axis, traits.min[name]), axes.from_motor(axis, traits.max[name])
    local low, high = math.min(one, other), math.max(one, other)
    if axis.min < low - slack or axis.max > high + slack then
      local template = "%s: %s is limited to %s..%s degrees, but the device only goes %s..%s; narrow the limits"
      errors.usage(template, title, name, axis.min, axis.max, base.format(low, 1), base.format(high, 1))
    end
  end
end

---@param name string
---@param values table
---@return tectum.Driver
local function open(name, values)
  local handle, traits = core.open(name, flattened(values), axes.motor_speed(values), axes.motor_limits(values))
  local methods = {}
  for _, method in ipairs({ "move", "pose", "settled", "stop", "close" }) do
    methods[method] = function(_, pose)
      return handle[method](handle, pose)
    end
  end
  local driver = tables.merge(methods, { name = name .. " head on " .. values.device, settings = values })
  driver.traits = traits
  local fits, problem = pcall(check_travel, driver.name, values, traits)
  if not fits then
    handle:close()
    error(problem, 0)
  end
  return driver
end

--- The module of the driver that is listed as `name` in drivers/head/drivers.c.
---@param name string
---@param protocol tectum.Protocol
---@return { schema: tectum.Schema, new: fun(keys: table): tectum.Driver }
function native.declare(name, protocol)
  local line = serial.fields(protocol.baud, protocol.timeout or 0.05)
  if not protocol.baud then
    line.baud, line.timeout = nil, nil
  end
  local schema = settings.declare(name .. " head", tables.merge(line, axes.fields(protocol.axis), protocol.fields))
  return {
    schema = schema,
    new = function(keys)
      local values = schema:resolve(keys)
      if protocol.check then
        protocol.check(values, schema.name)
      end
      return open(name, values)
    end,
  }
end

return native
