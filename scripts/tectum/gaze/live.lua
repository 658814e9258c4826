--- Reads and changes the settings of a running gaze, by their dotted names.
local errors = require("tectum.errors")
local overrides = require("tectum.overrides")
local policies = require("tectum.gaze.policies")
local setup = require("tectum.gaze.setup")
local tables = require("tectum.tables")
local live = {}

local PARTS = { camera = true, head = true, learner = true, policy = true, right_head = true, right_learner = true }

--- Changes with one dotted name each: { learner = { alpha = 1 } } becomes { ["learner.alpha"] = 1 }.
---@param changes table
---@return table<string, any>
function live.flatten(changes)
  local flat = {}
  for key, value in pairs(changes) do
    if type(key) ~= "string" then
      errors.usage("gaze: the change %s has no name; write name = value", errors.describe(value))
    elseif (PARTS[key] or key == "weights") and type(value) == "table" and not value[1] and not getmetatable(value) then
      for name, inner in pairs(value) do
        flat[key .. "." .. tostring(name)] = inner
      end
    else
      flat[key] = value
    end
  end
  return flat
end

--- The part that a name belongs to, and the name within it. The gaze's own settings have no part.
---@param g tectum.Gaze
---@param key string
---@return table? part
---@return string name
local function owner_of(g, key)
  local first, rest = key:match("^([^.]*)%.(.*)$")
  if not PARTS[first] then
    return nil, key
  elseif not g[first] then
    errors.usage("gaze: %s needs a %s, and this gaze has none", key, first)
  end
  return g[first], rest
end

--- Raises unless the change could be made.
---@param g tectum.Gaze
---@param key string
---@param value any
function live.check(g, key, value)
  local part, name = owner_of(g, key)
  if not part then
    setup.schema:check_live(overrides.whole_setting(g.settings, name, value))
    if name == "policy" then
      policies.new(value)
    end
  elseif type(part.set) ~= "function" then
    errors.usage("gaze: cannot change %s, because that %s has no live settings", key, key:match("^[^.]*"))
  elseif part.schema then
    part.schema:check_live(overrides.whole_setting(part.settings, name, value))
  end
end

--- Makes a change that has been checked.
---@param g tectum.Gaze
---@param key string
---@param value any
function live.set(g, key, value)
  local part, name = owner_of(g, key)
  if part then
    part:set(overrides.whole_setting(part.settings or {}, name, value))
  else
    local first, whole = overrides.whole_setting(g.settings, name, value)
    g.settings[first] = setup.schema:check_live(first, whole)
  end
end

---@param g tectum.Gaze
---@param key string
---@return any
function live.get(g, key)
  local part, name = owner_of(g, key)
  local value = (part or g).settings or part
  local fields = (part and (part.schema or {}) or setup.schema).fields ---@type any
  for word in name:gmatch("[^.]+") do
    if fields and not fields[word] then
      errors.unknown("gaze", "setting", word, tables.keys(fields))
    elseif type(value) ~= "table" then
      return nil
    end
    value, fields = value[word], fields and fields[word].fields
  end
  return type(value) == "table" and not getmetatable(value) and tables.merge(value) or value
end

--- The declaration of each setting of a gaze and of its parts, by its dotted name.
---@param g tectum.Gaze
---@param only_live boolean?
---@return table<string, tectum.Setting>
function live.declarations(g, only_live)
  local found = {}
  local function add(prefix, schema)
    for name, setting in pairs(schema and schema.fields or {}) do
      found[prefix .. name] = (setting.live or not only_live) and setting or nil
    end
  end
  add("", setup.schema)
  for part in pairs(PARTS) do
    add(part .. ".", g[part] and g[part].schema)
  end
  return found
end

return live
