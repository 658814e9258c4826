--- The public functions and methods, with what their annotations say about them.
local T = require("tectum")
local process = require("tectum.core.process")
local tables = require("tectum.tables")
local names = {}

--- The objects that users hold: what the help calls one, its module and its class there.
names.OBJECTS = {
  attention = { "tectum.attention", "Attention" },
  camera = { "tectum.cameras.live", "Camera" },
  g = { "tectum.gaze", "Gaze", fields = { "camera", "head", "learner", "random", "rows", "settings" } },
  head = { "tectum.heads.safety", "Head", fields = { "limits" } },
  image = { "tectum.image", "Image", fields = { "format", "height", "width" } },
  learner = { "tectum.learner", "Learner" },
  map = { "tectum.map", "Map", fields = { "height", "width" } },
  results = { "tectum.results", "Results", fields = { "rows" } },
  serial = { "tectum.serial", "Serial" },
  sync = { "tectum.sync", "Sync" },
}

---@class tectum.Name
---@field name string Such as "T.gaze" or "g:look".
---@field parameters string
---@field text string
---@field place string? Where a method is defined.
---@field tags string[] Its annotations, such as "@param x number".

---@param name string
---@param parameters string
---@param comment string
---@return tectum.Name
local function new_name(name, parameters, comment)
  local sentences, tags = {}, {}
  for line in comment:gmatch("%-%-%- ?([^\n]*)") do
    table.insert(line:find("^@") and tags or sentences, line)
  end
  return { name = name, parameters = parameters, text = table.concat(sentences, "\n"), tags = tags }
end

--- Each function of a module with the comment above it, by a name such as "gaze.new" or "Gaze:look".
---@param module string
---@return table<string, { parameters: string, comment: string, place: string }>
local function functions_of(module)
  local found, comment, number = {}, "", 0
  for line in process.source(module):gmatch("([^\n]*)\n") do
    number = number + 1
    local name, parameters = line:match("^function ([%w_.:]+)%((.-)%)")
    if name then
      found[name] = {
        parameters = parameters,
        comment = comment,
        place = ("@[tectum]/%s.lua:%d"):format(module:gsub("%.", "/"), number),
      }
    end
    comment = line:find("^%-%-%-") and comment .. line .. "\n" or ""
  end
  return found
end

--- Methods that are written in C are declared as fields: `fun(self: Class, x: number): result Text.`
---@param all table<string, tectum.Name>
---@param object string
---@param module string
---@param class string
local function add_declared_methods(all, object, module, class)
  local pattern = "\n%-%-%-@field ([%w_]+) fun(%b())([^\n]*)"
  for method, parameters, rest in process.source(module):gmatch(pattern) do
    local others = parameters:match("^%(self: tectum%." .. class .. ",? ?(.*)%)$")
    if others then
      local name, text = object .. ":" .. method, (rest .. " "):match(" ([%u%d(].*) $") or ""
      all[name] = new_name(name, (others:gsub(": [^,]*", "")), "--- " .. text)
    end
  end
end

local cache ---@type table<string, tectum.Name>?

---@return table<string, tectum.Name>
function names.all()
  if cache then
    return cache
  end
  local all = {}
  for key, part in pairs(getmetatable(T).parts) do
    all["T." .. key] = new_name("T." .. key, "", "")
    for name, found in pairs(functions_of(part[1])) do
      if name:match("%.(.*)") == part[2] then
        all["T." .. key] = new_name("T." .. key, found.parameters, found.comment)
      end
    end
  end
  for object, place in pairs(names.OBJECTS) do
    add_declared_methods(all, object, place[1], place[2])
    for name, found in pairs(functions_of(place[1])) do
      local method = name:match("^" .. place[2] .. ":(%a[%w_]*)$")
      if
        method
        and not (found.comment:find("@private") or found.comment:find("@package") or found.comment:find("@nodoc"))
      then
        all[object .. ":" .. method] = new_name(object .. ":" .. method, found.parameters, found.comment)
        all[object .. ":" .. method].place = found.place
      end
    end
  end
  cache = all
  return all
end

--- What the help calls a value; nil for one that it does not know.
---@param value any
---@return string?
function names.object_of(value)
  if value == T then
    return "T"
  elseif require("tectum.image").is_image(value) then
    return "image"
  elseif require("tectum.map").is_map(value) then
    return "map"
  elseif require("tectum.heads.safety").is_head(value) then
    return "head"
  elseif require("tectum.gaze").is_gaze(value) then
    return "g"
  end
end

--- The public members of a value that the help knows, each with whether it is a method.
---@param value any
---@return table<string, boolean>?
function names.members(value)
  local object, members = names.object_of(value), {}
  if not object then
    return nil
  end
  for _, name in ipairs(tables.keys(names.all())) do
    local mark, member = name:match("^" .. object .. "([.:])(.*)")
    if member then
      members[member] = mark == ":"
    end
  end
  for _, field in ipairs(names.OBJECTS[object] and names.OBJECTS[object].fields or {}) do
    members[field] = false
  end
  return members
end

return names
