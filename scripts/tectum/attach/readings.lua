--- What `tectum attach` answers without --write. Nothing that is typed is run.
local completion = require("tectum.prompt.completion")
local errors = require("tectum.errors")
local live = require("tectum.gaze.live")
local secrets = require("tectum.runs.secrets")
local show = require("tectum.prompt.show")
local tables = require("tectum.tables")
local readings = {}

local USAGE = "Type status, settings, a setting's name, frame or map. To change things, attach with --write."
local OBJECTS = { "camera", "head", "learner", "right_head", "right_learner" }

--- The gaze's settings, and the live ones of its parts.
---@param g tectum.Gaze
---@return table
local function settings_of(g)
  local values = {}
  for name, setting in pairs(live.declarations(g)) do
    local value = (setting.live or not name:find(".", 1, true)) and { live.get(g, name) } or {}
    local is_made = tables.find(OBJECTS, name) and getmetatable(value[1]) and type(value[1]) == "table"
    values[name] = value[1]
    if is_made then
      values[name] = "made by the script"
    end
  end
  return secrets.hide(values)
end

---@type table<string, fun(g: tectum.Gaze): any>
local READINGS = {
  status = function(g)
    return g:status()
  end,
  settings = settings_of,
  frame = function(g)
    return assert(g:frame()).image
  end,
  map = function(g)
    return g:map()
  end,
}

---@param g tectum.Gaze
---@param screen tectum.Screen?
---@return string
function readings.overview(g, screen)
  return ("settings = %s\nstatus = %s\n%s"):format(
    show.value(settings_of(g), screen),
    show.value(g:status(), screen),
    screen and USAGE .. "\n" or ""
  )
end

--- Takes a word, or the call that would give the same at a full prompt.
---@param g tectum.Gaze
---@param line string
---@param screen tectum.Screen?
---@return string
function readings.answer(g, line, screen)
  local name = line:match("^%s*([%w_.]+)%s*$")
    or line:match("^%s*g:(%a+)%(%)%s*$")
    or line:match("^%s*g:get[%s(]*['\"]([%w_.]+)['\"][%s)]*$")
  if not line:find("%S") then
    return ""
  elseif not name or line:find("%(%)") and not READINGS[name] then
    errors.usage("this prompt only reads. %s", USAGE)
  elseif READINGS[name] then
    return show.value(READINGS[name](g), screen) .. "\n"
  end
  return show.value(secrets.hide({ [name] = g:get(name) })[name], screen) .. "\n"
end

---@param g tectum.Gaze
---@param text string
---@return string
function readings.complete(g, text)
  local insertion, choices = completion.among(text, tables.keys(tables.merge(live.declarations(g), READINGS)))
  return insertion .. "\n" .. show.columns(choices, 80)
end

return readings
