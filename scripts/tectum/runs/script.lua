--- A user's script: reading it, looking it over, and calling it.
local disk = require("tectum.runs.disk")
local errors = require("tectum.errors")
local overrides = require("tectum.overrides")
local statuses = require("tectum.statuses")
local tables = require("tectum.tables")
local script = {}

---@class tectum.Script
---@field path string
---@field text string
---@field arguments string[]
---@field set string[] Each KEY=VALUE.
---@field rig string?
---@field modules table<string, string>? As `prepare` first found them, so that later edits do not reach a worker.

---@param path string
---@return string
function script.read(path)
  local file, problem = io.open(path, "rb")
  if not file then
    errors.usage("cannot open the script %s", problem)
  end
  assert(file):close()
  return disk.read(path) or errors.usage("cannot open the script %s: it is a folder", path) --[[@as string]]
end

---@param given tectum.Script
---@return string
local function home_of(given)
  return given.path:match("^(.*)/") or "."
end

---@param name string A module's.
---@return string
local function file_of(name)
  return name:gsub("%.", "/") .. ".lua"
end

--- As the interpreters read a file.
---@param text string
---@param path string
---@return function?
---@return string? slip
local function compile(text, path)
  return load((text:gsub("^\239\187\191", ""):gsub("^#", "--")), "@" .. path, "t")
end

--- The text of each module beside the script that it requires, directly or not, by its path from there.
---@param given tectum.Script
---@return table<string, string>
local function read_modules(given)
  local texts = {}
  local function scan(text)
    for name in text:gmatch("require[%s(]*['\"]([^'\"\n]+)") do
      local file = file_of(name)
      if not texts[file] and not name:find("^tectum%f[.%z]") then
        texts[file] = disk.read(home_of(given) .. "/" .. file)
        scan(texts[file] or "")
      end
    end
  end
  scan(given.text)
  return texts
end

--- The names that could be axes, as far as can be told without running anything: in a script that sweeps,
--- those that are given something other than a literal, and those in quotes.
---@param given tectum.Script
---@return table<string, boolean>
local function possible_axes(given)
  local names, text = {}, given.text
  for _, module in pairs(given.modules) do
    text = text .. "\n" .. module
  end
  if text:find("sweep") then
    for name, value in text:gmatch("([%a_][%w_]*)%s*=%s*()") do
      local is_literal = text:find("^[-=%d'\"]", value) or text:find("^true%W", value) or text:find("^false%W", value)
      names[name] = names[name] or not is_literal or nil
    end
    for name in text:gmatch("['\"]([%a_][%w_]*)[%w_.]*['\"]") do
      names[name] = true
    end
  end
  return names
end

--- Raises for a key of `--set` that can be neither a setting nor an axis.
---@param given tectum.Script
function script.check_overrides(given)
  if #given.set > 0 then
    overrides.check_known(require("tectum.gaze.setup").schema, possible_axes(given))
  end
end

--- Selects the rig, and returns the script as a function. Raises if it does not compile.
---@param given tectum.Script
---@return function
function script.prepare(given)
  given.modules = given.modules or read_modules(given)
  local chunk, slip = compile(given.text, given.path)
  if not chunk then
    statuses.raise("failed", tostring(slip))
  end
  if given.rig then
    require("tectum.rig").select(given.rig, given.path)
  end
  return function()
    package.path = home_of(given) .. "/?.lua;" .. package.path -- So that a script finds the modules beside it.
    table.insert(rawget(package, "searchers") or rawget(package, "loaders"), 2, function(name)
      local text, path = given.modules[file_of(name)], home_of(given) .. "/" .. file_of(name)
      return text and assert(compile(text, path)), path
    end)
    math.randomseed(1) -- Lua 5.4 would give each worker its own numbers.
    rawset(_G, "arg", tables.merge(given.arguments, { [0] = given.path }))
    assert(chunk)(tables.unpack(given.arguments))
  end
end

return script
