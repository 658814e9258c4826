--- The settings of the simulated camera.
local core = require("tectum.core.sim")
local errors = require("tectum.errors")
local faults = require("tectum.simulator.faults")
local is_image = require("tectum.image").is_image
local settings = require("tectum.settings")
local tables = require("tectum.tables")

---@param value any
---@param name string
---@return any
local function check_scene(value, name)
  if type(value) ~= "string" and not is_image(value) then
    errors.usage("%s must be 'room', the path of a photograph or an image, not %s", name, errors.describe(value))
  end
  return value
end

---@param value any
---@param name string
---@return boolean|number
local function check_movers(value, name)
  if type(value) ~= "boolean" and not (type(value) == "number" and value >= 0 and value <= core.max_crowd) then
    local template = "%s must be true, false or a share of the view from 0 to %s, not %s"
    errors.usage(template, name, core.max_crowd, errors.describe(value))
  end
  return value
end

---@param head any
---@param name string
---@return table
local function check_head(head, name)
  if type(head) ~= "table" or type(head.pose) ~= "function" then
    errors.usage("%s must be a head, such as T.head('sim'), not %s", name, errors.describe(head))
  end
  return head
end

---@param default number
---@param min number
---@param max number
---@param help string
---@return tectum.Setting
local function number(default, min, max, help)
  return { type = "number", default = default, min = min, max = max, live = true, help = help }
end

return settings.declare("sim camera", {
  scene = {
    type = "any",
    default = "room",
    live = true,
    check = check_scene,
    help = "'room', or a photograph as a path or an image; one of 2:1 is an equirectangular panorama.",
  },
  width = { type = "integer", min = 16, max = 4096, default = 348, origin = "paper", help = "Image width, px." },
  height = { type = "integer", min = 16, max = 4096, default = 256, origin = "paper", help = "Image height, px." },
  fov = { type = "number", min = 5, max = 140, default = 50, help = "Horizontal field of view, degrees." },
  fps = { type = "number", min = 0.01, max = 10000, default = 30, help = "Frames in a virtual second." },
  realtime = {
    type = "boolean",
    help = "Keeps the real clock, and drops the frames that are not read in time; by default only on a real head.",
  },
  stereo = { type = "boolean", help = "Adds a right eye; by default only in the room, as a photograph has no depth." },
  baseline = { type = "number", min = 0.001, max = 0.3, default = 0.09, help = "Distance between the eyes, meters." },
  noise = {
    type = "number",
    min = 0,
    max = 255,
    default = 2,
    off = true,
    live = true,
    help = "Standard deviation of the sensor's noise, gray levels.",
  },
  movers = {
    type = "any",
    default = true,
    live = true,
    check = check_movers,
    help = "true: the scene's own moving things; false: none; or the share of the view that drifting discs cover.",
  },
  seed = {
    type = "integer",
    min = -2 ^ 53,
    max = 2 ^ 53,
    default = 1,
    help = "Chooses the noise, the movers' paths and the pattern of each fault.",
  },
  head = { type = "any", check = check_head, help = "The head that the camera rides on." },

  coherent = { type = "boolean", default = false, live = true, help = "The discs drift slowly, as one thing." },
  target = {
    type = "table",
    default = false,
    off = true,
    live = true,
    help = "A vivid disc to pursue, which starts straight ahead.",
    fields = {
      speed = number(10, 0, 200, "Degrees a second."),
      size = number(3, 0.2, 30, "Diameter, degrees."),
    },
  },
  light = number(1, 0, 16, "Multiplies the scene's brightness; 0 is darkness."),
  roll = number(0, -360, 360, "How far the camera is turned counterclockwise on its mount, degrees."),
  mirror = { type = "boolean", default = false, live = true, help = "Swaps the image's left and right." },
  zoom = number(1, 0.25, 8, "Multiplies the focal length."),

  faults = faults.switch("false turns off every fault but the noise, unless it is given."),
  latency = faults.amount(0.04, 0, 1, "From the middle of a frame's exposure to its time stamp, seconds."),
  exposure = faults.amount(0.008, 0, 0.25, "How long each row is exposed, which blurs a turn, seconds."),
  rolling_shutter = faults.amount(0.015, 0, 0.1, "From the first row's exposure to the last row's, seconds."),
  exposure_drift = faults.amount(0.05, 0, 1, "The share by which the brightness slowly rises and falls."),
  drops = faults.amount(0.01, 0, 0.9, "The share of frames that are lost."),
  distortion = faults.amount(-0.05, -1, 1, "Radial distortion k1; negative is barrel."),
  waviness = faults.amount(0.3, 0, 20, "Root mean square of the lens's smooth, irregular error, px."),
  offset = faults.amount(0.02, 0, 0.2, "From the head's axes to the optical center, meters; gives a photograph depth."),
  aspect = tables.merge(number(1.003, 0.5, 2, "The vertical focal length over the horizontal one."), { clean = 1 }),
  center = {
    type = "table",
    default = { x = 2, y = -1.5 },
    clean = false,
    off = true,
    live = true,
    help = "From the image's center to the principal point.",
    fields = { x = number(0, -1000, 1000, "To the right, px."), y = number(0, -1000, 1000, "Down, px.") },
  },
})
