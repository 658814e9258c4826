--- `--set KEY=VALUE`: settings from the command line, which win over a script's.
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local overrides = {}

local values, used = {}, {} ---@type table<string, any>, table<string, boolean>
local lists = {} ---@type table<string, boolean>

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

--- The first word of a dotted key, and its whole value once the key is set.
---@param options table
---@param key string
---@param value any
---@return string
---@return any
function overrides.whole_setting(options, key, value)
  local first = key:match("^[^.]*")
  return first, overrides.assigned(options, key, value)[first]
end

--- The overrides that belong to a schema, by key.
---@param schema tectum.Schema
---@return table<string, any>
function overrides.of(schema)
  local taken = {}
  for key, value in pairs(values) do
    if schema.fields[key:match("^[^.]*")] and not lists[key] then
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

--- The value of an override, if there is one.
---@param key string
---@return any
function overrides.peek(key)
  return values[key]
end

--- An override has narrowed an axis. A list of its values is no setting, so from now on only axes see it.
---@param key string
---@param is_list boolean
function overrides.take(key, is_list)
  used[key], lists[key] = true, is_list
end

--- Within a trial, the overrides of its axes have done their work. Give the result to `restore` afterwards.
---@param axes table<string, any>
---@return table<string, any> hidden
function overrides.hide(axes)
  local hidden = {}
  for key in pairs(axes) do
    hidden[key], values[key] = values[key], nil
  end
  return hidden
end

---@param hidden table<string, any>
function overrides.restore(hidden)
  values = tables.merge(values, hidden)
end

--- The keys that have had an effect; nil if none has.
---@return string[]?
function overrides.used()
  return next(used) and tables.keys(used)
end

---@param keys string[] Those that had an effect in another process.
function overrides.mark_used(keys)
  for _, key in ipairs(keys) do
    used[key] = true
  end
end

--- Raises for an override that the schema does not have, so that a slip is caught before anything moves.
---@param schema tectum.Schema
---@param others table<string, boolean>? More names that are allowed.
function overrides.check_known(schema, others)
  local known = tables.merge(schema.fields, others)
  for _, key in ipairs(tables.keys(values)) do
    local name = key:match("^[^.]*")
    if not known[name] then
      errors.unknown("--set", "setting", name, tables.keys(known))
    end
  end
end

--- Raises for an override that nothing took.
function overrides.check_used()
  for _, key in ipairs(tables.keys(values)) do
    if not used[key] then
      errors.usage("--set %s had no effect: nothing that ran has this setting or axis", key)
    end
  end
end

return overrides
