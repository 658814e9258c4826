--- The rig: which camera and head a script gets when it names none. It is the simulator unless `--rig` says otherwise.
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local rig = {}

rig.schema = settings.declare("rig", {
  like = { type = "string", help = "Another rig, which gives what this one leaves out." },
  camera = { type = "any", help = "As for T.camera." },
  head = { type = "any", help = "As for T.head; none means shifts of attention only." },
  right_head = { type = "any", help = "As for T.head: turns the right eye." },
})

---@type { camera: any, head: any, right_head: any }
rig.current = { camera = "sim", head = "sim" }

--- A word such as `True`, or the name of a camera that was never defined, must not pass for a setting left out.
local NO_GLOBALS = {
  __index = function(_, word)
    error(("'%s' means nothing here; write true, false, a number, text in quotes or a local's name"):format(word), 2)
  end,
}

--- Reads a file of plain data.
---@param path string
---@return table
local function read_rigs(path)
  local rigs = settings.evaluate("the rigs", loadfile(path, "t", setmetatable({}, NO_GLOBALS)))
  if type(rigs) ~= "table" then
    errors.usage("%s must return a table of rigs, not %s", path, errors.describe(rigs))
  end
  return rigs --[[@as table]]
end

--- Checks a device's settings without opening it.
---@param part "camera"|"head"
---@param described any
---@param owner string
local function check_device(part, described, owner)
  local kind = require("tectum." .. part)
  local name, keys = settings.variant(owner, part == "camera" and kind.as_variant(described) or described, kind.names)
  local values = settings.declare(owner, require("tectum." .. part .. "s." .. name).schema.fields):resolve(keys)
  for _, eye in ipairs(name == "pair" and { "left", "right" } or {}) do
    check_device(part, values[eye], owner .. "." .. eye)
  end
end

---@param path string
---@param rigs table
---@param name string
---@param seen table<string, boolean>
---@return table
local function resolve(path, rigs, name, seen)
  if rigs[name] == nil then
    errors.unknown(path, "rig", name, tables.keys(rigs))
  elseif seen[name] then
    errors.usage("%s: the rig '%s' is like itself; remove one `like`", path, name)
  end
  seen[name] = true
  local values = settings.declare(path .. ": " .. name, rig.schema.fields):resolve(rigs[name])
  for _, key in ipairs({ "camera", "head", "right_head" }) do
    if values[key] then
      check_device(key == "camera" and "camera" or "head", values[key], path .. ": " .. name .. "." .. key)
    end
  end
  return tables.merge(values.like and resolve(path, rigs, values.like, seen), values)
end

--- Takes the named rig from the first rigs.lua: beside the script, in the working folder, or in the user's settings.
---@param name string
---@param script string?
function rig.select(name, script)
  local uv = require("luv")
  local folders = { script and script:match("^(.*)/") or ".", ".", uv.os_homedir() .. "/.config/tectum" }
  for _, folder in ipairs(folders) do
    local path = folder .. "/rigs.lua"
    if uv.fs_stat(path) then
      rig.current = tables.merge({ camera = "sim" }, resolve(path, read_rigs(path), name, {}))
      return
    end
  end
  errors.usage("--rig %s: there is no rigs.lua beside the script, in the working folder or in %s", name, folders[3])
end

return rig
