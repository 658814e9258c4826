--- T.help: the settings of each part, from their declarations.
local errors = require("tectum.errors")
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
    metrics = require("tectum.metrics").schema,
    saliency = require("tectum.saliency").schema,
    summary = require("tectum.results").schema,
    schedule = require("tectum.gaze.schedule").schema,
    sweep = require("tectum.sweep").schema,
    target = require("tectum.target").schema,
    ["guidance featuregate"] = require("tectum.attention.topdown").schemas.featuregate,
    serial = require("tectum.serial").schema,
  })
  for _, name in ipairs(require("tectum.head").names) do
    topics["head " .. name] = require("tectum.heads." .. name).schema
  end
  for _, name in ipairs(require("tectum.camera").names) do
    topics["camera " .. name] = require("tectum.cameras." .. name).schema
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

--- The help on a part ("gaze", "learner", "rodemann") or a setting ("prism", "learner.alpha").
---@param name string?
---@return string
function help.text(name)
  local topics, found, known = help.topics(), {}, {}
  if name == nil then
    return "Help is there for every setting, and for: " .. table.concat(tables.keys(topics), ", ") .. "."
  end
  local owner, key = tostring(name):gsub("^T%.", ""):match("^(.-)%.?([^.]*)$")
  for _, topic in ipairs(tables.keys(topics)) do
    local words, fields = " " .. topic .. " ", topics[topic].fields
    local whole = owner == "" and words:find(" " .. key .. " ", 1, true)
    local lines = {}
    for _, field in ipairs(tables.keys(fields)) do
      known[field], known[topic] = true, true
      if whole or (field == key and (owner == "" or words:find(" " .. owner .. " ", 1, true))) then
        lines[#lines + 1] = describe(field, fields[field])
      end
    end
    found[#found + 1] = lines[1] and topic .. "\n" .. table.concat(lines, "\n")
  end
  if #found == 0 then
    errors.unknown("help", "name", name, tables.keys(known))
  end
  return table.concat(found, "\n\n")
end

---@param name string?
function help.print(name)
  print(help.text(name))
end

return help
