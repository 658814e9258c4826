--- Settings with a `faults` switch. A fault is a live setting whose `clean` value replaces its default when the
--- switch is off; a value that was given stays either way.
local tables = require("tectum.tables")
local faults = {}

---@class tectum.Fault: tectum.Setting
---@field clean any

--- Declares a fault that is a number, which 0 or false turns off.
---@param default number
---@param min number
---@param max number
---@param help string
---@return tectum.Fault
function faults.amount(default, min, max, help)
  return { type = "number", default = default, clean = 0, min = min, max = max, off = true, live = true, help = help }
end

--- Declares the switch.
---@param help string
---@return tectum.Setting
function faults.switch(help)
  return { type = "boolean", default = true, live = true, help = help }
end

--- Every setting's value.
---@param schema tectum.Schema
---@param given table?
---@return table
function faults.resolve(schema, given)
  local values = schema:resolve(given)
  if given and not values.faults then
    for key, setting in pairs(schema.fields) do
      ---@cast setting tectum.Fault
      if setting.clean ~= nil and given[key] == nil then
        values[key] = schema:check(key, setting.clean)
      end
    end
  end
  return values
end

--- The given keys and every setting's value after a live change, as new tables.
---@param schema tectum.Schema
---@param given table
---@param key string
---@param value any
---@return table given
---@return table values
function faults.change(schema, given, key, value)
  given = tables.merge(given, { [key] = schema:check_live(key, value) })
  return given, faults.resolve(schema, given)
end

return faults
