--- Settings are declared once; checking, defaults and help all come from the declaration.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local tables = require("tectum.tables")
local settings = {}

---@class tectum.Setting
---@field type "number"|"integer"|"boolean"|"string"|"choice"|"table"|"function"|"any"
---@field help string One sentence, with units.
---@field default any
---@field origin "paper"? Set when the default is the paper's; otherwise it is ours.
---@field min number?
---@field max number?
---@field choices string[]?
---@field fields table<string, tectum.Setting>? The keys of a "table".
---@field required boolean?
---@field off boolean? `false` is allowed too, and turns the thing off.
---@field live boolean? May change while the loop runs.
---@field check (fun(value: any, name: string): any)? Raises, or returns the value to keep.

---@class tectum.Schema
---@field name string
---@field fields table<string, tectum.Setting>
local Schema = {}
Schema.__index = Schema

---@param name string Starts the error messages.
---@param fields table<string, tectum.Setting>
---@return tectum.Schema
function settings.declare(name, fields)
  return setmetatable({ name = name, fields = fields }, Schema)
end

---@param value any
---@return boolean
function settings.is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

--- What a setting accepts, in words.
---@param setting tectum.Setting
---@return string
function settings.expected(setting)
  local words = { integer = "a whole number", boolean = "true or false", string = "text", any = "a value" }
  local text = words[setting.type] or ("a " .. setting.type)
  if setting.type == "choice" then
    text = "one of " .. table.concat(setting.choices, ", ")
  elseif setting.min and setting.max then
    text = text .. " from " .. base.format(setting.min) .. " to " .. base.format(setting.max)
  elseif setting.min then
    text = text .. " of at least " .. base.format(setting.min)
  end
  return setting.off and text .. ", or false" or text
end

---@param setting tectum.Setting
---@param value any
---@return boolean
local function fits(setting, value)
  if setting.type == "number" or setting.type == "integer" then
    return settings.is_finite(value)
      and value >= (setting.min or value)
      and value <= (setting.max or value)
      and (setting.type == "number" or value == math.floor(value))
  elseif setting.type == "choice" then
    return tables.find(setting.choices, value) ~= nil
  end
  return setting.type == "any" or type(value) == setting.type
end

--- Checks one value, and returns it as it is kept.
---@param key string
---@param value any
---@return any
function Schema:check(key, value)
  local setting = self.fields[key]
  if not setting then
    errors.unknown(self.name, "setting", key, tables.keys(self.fields))
  elseif value == false and setting.off then
    return false
  elseif setting.type == "choice" and type(value) == "string" and not fits(setting, value) then
    errors.unknown(self.name, key, value, setting.choices)
  elseif not fits(setting, value) then
    errors.usage("%s: %s must be %s, not %s", self.name, key, settings.expected(setting), errors.describe(value))
  end
  if setting.fields then
    value = settings.declare(self.name .. "." .. key, setting.fields):resolve(value)
  end
  if setting.check then
    return setting.check(value, self.name .. ": " .. key)
  end
  return setting.type == "integer" and math.floor(value) or value
end

--- Checks a value that is about to change while the loop runs.
---@param key string
---@param value any
---@return any
function Schema:check_live(key, value)
  local kept = self:check(key, value)
  if not self.fields[key].live then
    errors.usage("%s: %s cannot change after the start; give it to the constructor", self.name, key)
  end
  return kept
end

--- A new table with every setting: the given ones checked, the others at their defaults.
---@param given table?
---@return table
function Schema:resolve(given)
  if given ~= nil and type(given) ~= "table" then
    errors.usage("%s: the settings must be a table, not %s", self.name, errors.describe(given))
  end
  given = given or {}
  for key, value in pairs(given) do
    if type(key) ~= "string" then
      errors.usage("%s: %s has no name; write name = value", self.name, errors.describe(value))
    end
  end
  local values = {}
  for _, key in ipairs(tables.keys(given)) do
    values[key] = self:check(key, given[key])
  end
  for _, key in ipairs(tables.keys(self.fields)) do
    local setting = self.fields[key]
    if values[key] == nil and setting.required then
      errors.usage("%s: %s is missing; it must be %s", self.name, key, settings.expected(setting))
    elseif values[key] == nil and setting.default ~= nil then
      values[key] = self:check(key, setting.default)
    end
  end
  return values
end

--- The value of a chunk of plain data, given what `load` returned.
---@param what string
---@param chunk function?
---@param problem any
---@return any
function settings.evaluate(what, chunk, problem)
  local ok, value = false, problem
  if chunk then
    ok, value = pcall(chunk)
  end
  if not ok then
    errors.usage("cannot read %s: %s", what, value)
  end
  return value
end

--- Splits a variant, which is a name or { name, key = ... }.
---@param owner string
---@param value any
---@param names string[]
---@param default string? The name when none is given.
---@return string name
---@return table keys
function settings.variant(owner, value, names, default)
  if value ~= nil and type(value) ~= "string" and type(value) ~= "table" then
    errors.usage("%s must be a name or { name, key = value }, not %s", owner, errors.describe(value))
  end
  local keys = type(value) == "table" and tables.merge(value) or { value }
  local name = keys[1] or default
  keys[1] = nil
  if name == nil then
    errors.usage("%s needs a name first: one of %s", owner, table.concat(names, ", "))
  elseif not tables.find(names, name) then
    errors.unknown(owner, "kind", name, names)
  end
  return name, keys
end

return settings
