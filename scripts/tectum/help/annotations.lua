--- One file from which lua-language-server completes the whole interface, settings included.
local help = require("tectum.help")
local names = require("tectum.help.names")
local process = require("tectum.core.process")
local tables = require("tectum.tables")
local annotations = {}

--- The part whose settings a function's table takes, where that is not the function's own name.
local PARTS = { ["g:set"] = "gaze", ["map:save"] = "map", ["T.image"] = "image" }
local TABLE_PARAMETERS = { options = true, changes = true, limits = true, keys = true, description = true }
local VARIANT_PARTS = { "camera", "head", "learner", "policy", "sync" }

---@param words string[]
---@return string
local function choice_of(words)
  return '"' .. table.concat(words, '"|"') .. '"'
end

---@param part string
---@return string
local function variant_type(part)
  return ("tectum.settings.%s|%s|string"):format(part, choice_of(help.variants(part)))
end

---@param out string[]
---@param class string
---@param fields table<string, tectum.Setting>
local function add_settings(out, class, fields)
  local lines = { "---@class " .. class }
  for _, name in ipairs(tables.keys(fields)) do
    local setting, part = fields[name], name:gsub("^right_", "")
    local kind = setting.choices and choice_of(setting.choices) or setting.type
    if setting.fields then
      kind = class .. "." .. name
      add_settings(out, kind, setting.fields)
    elseif kind == "any" and tables.find(VARIANT_PARTS, part) then
      kind = variant_type(part) .. "|table|function|false"
    end
    lines[#lines + 1] = ("---@field %s? %s%s # %s"):format(name, kind, setting.off and "|false" or "", setting.help)
  end
  out[#out + 1] = table.concat(lines, "\n")
end

--- The comment that declares each class and alias of a module, and of the modules that it requires.
---@param module string
---@param found table<string, string>
---@param seen table<string, boolean>
local function find_types(module, found, seen)
  local source = not seen[module] and process.source(module) or ""
  seen[module] = true
  local name
  for line in source:gmatch("([^\n]*)\n") do
    local declared = line:match("^%-%-%-@class (tectum%.[%w.]+)") or line:match("^%-%-%-@alias (tectum%.[%w.]+)")
    name = declared or (line:find("^%-%-%-@field") or line:find("^%-%-%-@operator")) and name or nil
    if declared then
      found[declared] = line
    elseif name and not line:find("^%S+ private") and not line:find("^%S+ package") then
      found[name] = found[name] .. "\n" .. line
    end
  end
  for required in source:gmatch('"(tectum%.[%w_.]+)"') do
    find_types(required, found, seen)
  end
end

---@param entry tectum.Name
---@param classes table<string, boolean> The parts whose settings are used.
---@return string
local function stub(entry, classes)
  local part = PARTS[entry.name] or entry.name:match("[%w_]+$")
  local lines, has_settings = { "--- " .. entry.text:gsub("\n", "\n--- ") }, next(help.settings_of(part)) ~= nil
  for _, tag in ipairs(entry.tags) do
    local parameter, kind = tag:match("^@param ([%w_]+) (.*)")
    local is_variant = tables.find(VARIANT_PARTS, part) and parameter == entry.parameters:match("[%w_]+")
    if has_settings and parameter and (TABLE_PARAMETERS[parameter] or is_variant) then
      local optional = (kind:find("?", 1, true) or kind:find("^any")) and "?" or ""
      classes[part] = true
      tag = ("@param %s%s %s"):format(
        parameter,
        optional,
        is_variant and variant_type(part) or "tectum.settings." .. part
      )
    end
    lines[#lines + 1] = "---" .. tag
  end
  lines[#lines + 1] = ("function %s(%s) end"):format(entry.name, entry.parameters)
  return table.concat(lines, "\n")
end

--- Declares each type that `out` mentions, and those that they mention in turn.
---@param out string[]
---@param types table<string, string>
local function add_mentioned_types(out, types)
  local declared = {}
  for _, place in pairs(names.OBJECTS) do
    declared["tectum." .. place[2]] = true
  end
  for _, block in ipairs(out) do
    for name in block:gmatch("tectum%.%u%w+") do
      out[#out + 1] = not declared[name] and (types[name] or ("---@alias %s any"):format(name)) or nil
      declared[name] = true
    end
  end
end

---@return string
function annotations.text()
  local out, types, classes = { "---@meta tectum", "---@class tectum\nlocal T = {}" }, {}, {}
  find_types("tectum", types, {})
  for _, object in ipairs(tables.keys(names.OBJECTS)) do
    local class = "tectum." .. names.OBJECTS[object][2]
    find_types(names.OBJECTS[object][1], types, {})
    out[#out + 1] = (types[class] or ("---@class " .. class)) .. "\nlocal " .. object .. " = {}"
  end
  for _, name in ipairs(tables.keys(names.all())) do
    local entry = names.all()[name]
    out[#out + 1] = (entry.place or name:find("^T")) and stub(entry, classes) or nil -- The rest are fields.
  end
  for _, part in ipairs(VARIANT_PARTS) do
    classes[part] = true
  end
  for _, part in ipairs(tables.keys(classes)) do
    add_settings(out, "tectum.settings." .. part, help.settings_of(part))
  end
  add_mentioned_types(out, types)
  return table.concat(out, "\n\n") .. "\n\nreturn T\n"
end

return annotations
