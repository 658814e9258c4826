--- Loads the simulator's scenes.
local core = require("tectum.core.sim")
local current = require("tectum.runs.current")
local scenes = {}

local SCENES_KEPT = 4

--- The scenes used last, newest first, so that the trials of a sweep share one.
---@type { key: string, scene: userdata }[]
local recent = {}

---@param key string
---@param build fun(): userdata
---@return userdata
local function shared(key, build)
  for _, entry in ipairs(recent) do
    if entry.key == key then
      return entry.scene
    end
  end
  table.insert(recent, 1, { key = key, scene = build() })
  recent[SCENES_KEPT + 1] = nil
  return recent[1].scene
end

---@param source string|tectum.Image
---@param optics { focal: number }
---@return userdata
function scenes.load(source, optics)
  if type(source) ~= "string" then
    return core.scene(optics, source)
  elseif source == "room" then
    return shared("room " .. optics.focal, function()
      return core.scene(optics)
    end)
  end
  current.input(source)
  local file = require("luv").fs_stat(source) or { mtime = {} } -- A file that was rewritten is another scene.
  local key = { source, optics.focal, file.ino, file.size, file.mtime.sec, file.mtime.nsec }
  return shared(table.concat(key, " "), function()
    return core.scene(optics, require("tectum.core.media").read_image(source))
  end)
end

return scenes
