--- T.help: functions from their annotations, and settings from their declarations.
local errors = require("tectum.errors")
local names = require("tectum.help.names")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local help = {}

--- Every schema, by the name under which it is looked up.
---@return table<string, tectum.Schema>
function help.topics()
  local topics = tables.merge(require("tectum.gaze").schemas, require("tectum.figure").schemas, {
    attention = require("tectum.attention").schema,
    channel = require("tectum.channel").schema,
    correlate = require("tectum.correlate").schema,
    disparity = require("tectum.matching").schema,
    ["image file"] = require("tectum.image").schemas.file,
    ["image bytes"] = require("tectum.image").schemas.bytes,
    ["map save"] = require("tectum.map").schema,
    overlay = require("tectum.overlay").schema,
    prior = require("tectum.attention.prior").schema,
    rig = require("tectum.rig").schema,
    truth = require("tectum.truth").schema,
    metrics = require("tectum.metrics").schema,
    saliency = require("tectum.saliency").schema,
    summary = require("tectum.results").schema,
    schedule = require("tectum.gaze.schedule").schema,
    sweep = require("tectum.sweep").schema,
    target = require("tectum.target").schema,
    serial = require("tectum.serial").schema,
  })
  for _, name in ipairs(require("tectum.head").names) do
    topics["head " .. name] = require("tectum.heads." .. name).schema
  end
  for _, name in ipairs(require("tectum.camera").names) do
    topics["camera " .. name] = require("tectum.cameras." .. name).schema
  end
  for name, schema in pairs(require("tectum.attention.topdown").schemas) do
    topics["guidance " .. name] = schema
  end
  for part, module in pairs({ learner = "tectum.learner", policy = "tectum.gaze.policies", sync = "tectum.sync" }) do
    for name, schema in pairs(require(module).schemas) do
      topics[part .. " " .. name] = schema
    end
  end
  return topics
end

---@param name string
---@param setting tectum.Setting
---@return string
local function describe(name, setting)
  local notes = { settings.expected(setting) }
  if setting.default ~= nil and type(setting.default) ~= "table" then
    notes[#notes + 1] = "default " .. errors.describe(setting.default) .. (setting.origin and ", the paper's" or "")
  end
  notes[#notes + 1] = setting.live and "live" or nil
  local lines = { ("  %s (%s)\n      %s"):format(name, table.concat(notes, "; "), setting.help) }
  for _, key in ipairs(tables.keys(setting.fields or {})) do
    lines[#lines + 1] = describe(name .. "." .. key, setting.fields[key])
  end
  return table.concat(lines, "\n")
end

---@param topic string Such as "head visca".
---@param word string
---@return boolean
local function has_word(topic, word)
  return (" " .. topic .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

--- The settings of a part, with those of all its variants.
---@param part string
---@return table<string, tectum.Setting>
function help.settings_of(part)
  local topics, fields = help.topics(), {}
  for _, topic in ipairs(tables.keys(topics)) do
    fields = has_word(topic, part) and tables.merge(fields, topics[topic].fields) or fields
  end
  return fields
end

--- The kinds of a part, such as "sim" and "visca" for "head".
---@param part string
---@return string[]
function help.variants(part)
  local kinds = {}
  for _, topic in ipairs(tables.keys(help.topics())) do
    local first, kind = topic:match("^(%S+) (.*)")
    kinds[#kinds + 1] = first == part and kind or nil
  end
  return kinds
end

--- Every function, method, part and setting.
---@return string[]
function help.names()
  local known = tables.merge(names.all(), names.OBJECTS)
  for topic, schema in pairs(help.topics()) do
    known[topic] = true
    for field in pairs(schema.fields) do
      known[field] = true
    end
  end
  return tables.keys(known)
end

---@param entry tectum.Name
---@return string
local function describe_function(entry)
  local lines = { ("%s(%s)"):format(entry.name, entry.parameters), "  " .. entry.text:gsub("\n", "\n  ") }
  for _, tag in ipairs(entry.tags) do
    local kind, rest = tag:gsub("tectum%.", ""):match("^@(%a+) (.*)")
    lines[#lines + 1] = kind == "param" and "    " .. rest:gsub(" ", ": ", 1)
      or kind == "return" and "    returns " .. rest
      or nil
  end
  return table.concat(lines, "\n")
end

--- A line for each function of T or method of an object.
---@param object string
---@return string?
local function list_functions(object)
  local lines = {}
  for _, name in ipairs(tables.keys(names.all())) do
    local sentence = (names.all()[name].text:gsub("\n", " ") .. " "):match("^(.-%.) ")
    lines[#lines + 1] = name:match("^[^.:]*") == object and ("  %-20s %s"):format(name, sentence or "") or nil
  end
  return lines[1] and table.concat(lines, "\n")
end

---@param found string[]
---@param path string Such as "gaze", "prism", "learner.alpha" or "record.overlay".
local function add_settings(found, path)
  local topics = help.topics()
  for _, topic in ipairs(tables.keys(topics)) do
    local lines = {}
    local function search(fields, prefix)
      for _, key in ipairs(tables.keys(fields)) do
        local owner, rest = path:match("^([^.]*)%.(.*)$")
        local name = prefix .. key
        if has_word(topic, path) or path == name or rest == name and has_word(topic, owner) then
          lines[#lines + 1] = describe(name, fields[key])
        else
          search(fields[key].fields or {}, name .. ".")
        end
      end
    end
    search(topics[topic].fields, "")
    found[#found + 1] = (lines[1] or topic == path) and topic .. "\n" .. table.concat(lines, "\n") or nil
  end
end

--- The name of a function of the library, or of an object's kind.
---@param value any
---@return string?
local function name_of(value)
  local T = require("tectum")
  for _, key in ipairs(tables.keys(T)) do
    if T[key] == value then
      return "T." .. key
    end
  end
  for name, entry in pairs(type(value) == "function" and names.all() or {}) do
    local info = debug.getinfo(value, "S")
    if entry.place == info.source .. ":" .. info.linedefined then
      return name
    end
  end
  return names.object_of(value)
end

---@param subject any
---@return string
function help.text(subject)
  local name = type(subject) == "string" and subject or name_of(subject == nil and require("tectum") or subject)
  if name == "T" then
    local objects, parts = table.concat(tables.keys(names.OBJECTS), ", "), "gaze, learner, head, camera, policy"
    local more =
      "\n\nThere is more on each, on every setting (prism), on parts (%s),\nand on the methods (g:look) of: %s."
    return list_functions("T") .. more:format(parts, objects)
  elseif not name then
    errors.usage('help takes a name, such as "prism" or "g:look", not %s', errors.describe(subject))
  end
  local found, bare = {}, name:gsub("^[Tg]%.", ""):gsub("^gaze:", "g:"):gsub("%(%)$", "")
  for _, key in ipairs(tables.keys(names.all())) do
    local is_meant = key == name or key == bare or not names.all()[name] and key:match("[.:](.*)") == bare
    found[#found + 1] = is_meant and describe_function(names.all()[key]) or nil
  end
  found[#found + 1] = list_functions(bare == "gaze" and "g" or bare)
  add_settings(found, bare:match(":(.*)") and found[1] and bare:match(":(.*)") or bare)
  if #found == 0 then
    errors.unknown("help", "name", name, help.names())
  end
  return table.concat(found, "\n\n")
end

--- Describes a function ("T.gaze", "g:look"), a part ("rodemann"), a setting ("learner.alpha") or an object (g).
---@param name any? Without one, it lists the functions.
function help.print(name)
  (require("tectum.runs.current").print or print)(help.text(name))
end

return help
