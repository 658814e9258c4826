--- The heads whose protocols are in C: their settings, and opening one.
local axes = require("tectum.heads.axes")
local errors = require("tectum.errors")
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

--- The module of the driver that is listed as `name` in drivers/head/drivers.c.
---@param name string
---@param protocol tectum.Protocol
---@return { schema: tectum.Schema, new: fun(keys: table): table }
function native.declare(name, protocol)
  local schema = settings.declare(name .. " head", tables.merge(axes.fields(protocol.axis), protocol.fields))
  return {
    schema = schema,
    new = function(keys)
      return schema:resolve(keys)
    end,
  }
end

return native
