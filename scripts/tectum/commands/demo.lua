--- tectum demo: runs the script tectum/demo.lua, as `tectum run` would.
local T = require("tectum")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local overrides = require("tectum.overrides")
local process = require("tectum.core.process")
local session = require("tectum.runs.session")

--- Refuses a bad scene or setting before a folder is made.
---@param scene string?
local function check(scene)
  overrides.check_known(require("tectum.gaze.setup").schema)
  local g = T.gaze { camera = { "sim", scene = scene }, head = "sim" }
  if not (g.camera.transfer and g.head) then
    errors.usage("demo: the camera and the head must be the simulator's; for a video, use tectum saliency")
  end
end

---@param options { scene: string?, out: string?, set: string[] }
---@return tectum.Status
return function(options)
  check(options.scene)
  local out = options.out or folder.make_new("demo")
  local script = {
    path = out .. "/script.lua",
    text = process.source("tectum.demo"),
    arguments = { options.scene },
    set = options.set,
  }
  return session.run(script, { name = "demo", out = out, quiet = true })
end
