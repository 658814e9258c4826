--- `--set KEY=VALUE`: settings from the command line, which win over a script's.
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local overrides = {}

local values, used = {}, {} ---@type table<string, any>, table<string, boolean>

--- A number, true, false or a Lua table of plain data; anything else is text.
---@param key string
---@param text string
---@return any
local function parse(key, text)
  if text == "true" or text == "false" then
    return text == "true"
  elseif text:sub(1, 1) ~= "{" then
    return text:find("^[-+.%d]") and tonumber(text) or text
  end
  local words = setmetatable({}, { -- So that {color,motion} needs no quotes.
    __index = function(_, word)
      return word
    end,
  })
  return settings.evaluate("--set " .. key, load("return " .. text, "=the value", "t", words))
end

---@param assignments string[] Each "KEY=VALUE".
function overrides.add(assignments)
  for _, assignment in ipairs(assignments) do
    local key, text = assignment:match("^%s*([%a_][%w_.]*)%s*=%s*(.-)%s*$")
    if not key then
      errors.usage("--set takes KEY=VALUE, such as learner.alpha=0.5, not %s", errors.describe(assignment))
    end
    values[key] = parse(key, text)
  end
end

--- A copy of `options` with the value at a dotted key. A name on the way becomes { name }.
---@param options table
---@param key string
---@param value any
---@return table
function overrides.assigned(options, key, value)
  local first, rest = key:match("^([^.]*)%.(.*)$")
  if not first then
    return tables.merge(options, { [key] = value })
  end
  local inner = options[first]
  if type(inner) == "table" and getmetatable(inner) then
    errors.usage("cannot set %s: the script made that %s itself; describe it as { name, ... } instead", key, first)
  end
  return tables.merge(
    options,
    { [first] = overrides.assigned(type(inner) == "table" and inner or { inner or nil }, rest, value) }
  )
end

--- The overrides that belong to a schema, by key.
---@param schema tectum.Schema
---@return table<string, any>
function overrides.of(schema)
  local taken = {}
  for key, value in pairs(values) do
    if schema.fields[key:match("^[^.]*")] then
      taken[key], used[key] = value, true
    end
  end
  return taken
end

--- `options` with several dotted keys set; a variant is set before its keys.
---@param options any
---@param assignments table<string, any>
---@return any
function overrides.assign_all(options, assignments)
  for _, key in ipairs(tables.keys(assignments)) do
    options = overrides.assigned(options or {}, key, assignments[key])
  end
  return options
end

--- A constructor's options with the overrides that belong to its schema.
---@param schema tectum.Schema
---@param options any
---@return any
function overrides.apply(schema, options)
  local is_table = options == nil or type(options) == "table"
  return is_table and overrides.assign_all(options, overrides.of(schema)) or options
end

--- Raises for an override that the schema does not have, so that a slip is caught before anything moves.
---@param schema tectum.Schema
function overrides.check_known(schema)
  for _, key in ipairs(tables.keys(values)) do
    local name = key:match("^[^.]*")
    if not schema.fields[name] then
      errors.unknown("--set", "setting", name, tables.keys(schema.fields))
    end
  end
end

--- Raises for an override that nothing took.
function overrides.check_used()
  for _, key in ipairs(tables.keys(values)) do
    if not used[key] then
      errors.usage("--set %s had no effect: nothing that ran has this setting", key)
    end
  end
end

return overrides
