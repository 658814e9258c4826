--- A simulated camera on a virtual clock, with the ground truth about what it shows.
local core = require("tectum.core.sim")
local errors = require("tectum.errors")
local is_image = require("tectum.image").is_image
local settings = require("tectum.settings")
local sim = {}

local SCENES_KEPT = 4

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

sim.schema = settings.declare("sim camera", {
  scene = {
    type = "any",
    default = "room",
    check = check_scene,
    help = "'room', or a photograph as a path or an image; one of 2:1 is an equirectangular panorama.",
  },
  width = { type = "integer", min = 16, max = 4096, default = 348, origin = "paper", help = "Image width, px." },
  height = { type = "integer", min = 16, max = 4096, default = 256, origin = "paper", help = "Image height, px." },
  fov = { type = "number", min = 5, max = 140, default = 50, help = "Horizontal field of view, degrees." },
  fps = { type = "number", min = 0.01, max = 10000, default = 30, help = "Frames in a virtual second." },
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
    help = "Chooses the noise and the movers' paths.",
  },
  head = { type = "any", check = check_head, help = "The head that the camera rides on." },
})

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
local function load_scene(source, optics)
  if type(source) ~= "string" then
    return core.scene(optics, source)
  elseif source == "room" then
    return shared("room " .. optics.focal, function()
      return core.scene(optics)
    end)
  end
  local file = require("luv").fs_stat(source) or { mtime = {} } -- A file that was rewritten is another scene.
  local key = { source, optics.focal, file.ino, file.size, file.mtime.sec, file.mtime.nsec }
  return shared(table.concat(key, " "), function()
    return core.scene(optics, require("tectum.core.media").read_image(source))
  end)
end

---@class tectum.SimCamera
---@field width integer
---@field height integer
---@field fps number
---@field virtual true
---@field settings table
---@field private device any
---@field private head table?
---@field private clock { now: number }
---@field private tick integer Frame periods from time 0 to the last frame.
---@field private index integer Of the last frame.
---@field private shots table<table, table> The truth behind each frame that is still in use.
local Camera = {}
Camera.__index = Camera

---@param keys table?
---@return tectum.SimCamera
function sim.new(keys)
  local values = sim.schema:resolve(keys)
  if values.stereo == nil then
    values.stereo = values.scene == "room"
  end
  local optics = {
    width = values.width,
    height = values.height,
    focal = values.width / 2 / math.tan(math.rad(values.fov / 2)),
    baseline = values.stereo and values.baseline or 0,
    seed = values.seed,
  }
  local camera = setmetatable({
    width = values.width,
    height = values.height,
    fps = values.fps,
    virtual = true,
    settings = values,
    device = core.camera(optics, load_scene(values.scene, optics)),
    clock = { now = 0 },
    tick = -1,
    index = -1,
    shots = setmetatable({}, { __mode = "k" }),
  }, Camera)
  if values.head then
    camera:mount(values.head)
    values.head = nil -- The rest is plain data, fit for a log.
  end
  return camera
end

--- Rides on a head. A simulated one shares its clock, which moves on to the later of the two.
---@param head table
function Camera:mount(head)
  self.head = check_head(head, "mount: the argument")
  local now = self.clock.now
  self.clock = head.true_pose and head.clock or { now = now }
  self.clock.now = math.max(self.clock.now, now)
end

--- Moves the clock on to the next frame, and takes it.
---@return { image: tectum.Image, right: tectum.Image?, time: number, index: integer }
function Camera:read()
  self.tick = math.max(self.tick + 1, math.ceil(self.clock.now * self.fps - 1e-6))
  local time = self.tick / self.fps
  self.clock.now = math.max(self.clock.now, time)

  local head, movers = self.head, self.settings.movers
  local pose = head and (head.true_pose or head.pose)(head) or { pan = 0, tilt = 0 }
  local shot =
    { pan = pose.pan, tilt = pose.tilt, time = time, residents = movers == true, crowd = tonumber(movers) or 0 }
  local image, right = self.device:expose(shot, self.settings.noise or 0)
  self.index = self.index + 1
  local frame = { image = image, right = right, time = time, index = self.index }
  self.shots[frame] = shot
  return frame
end

--- Changes a live setting from the next frame on.
---@param key string
---@param value any
function Camera:set(key, value)
  self.settings[key] = sim.schema:check_live(key, value)
end

---@private
---@param frame table
---@param what string
---@return table
function Camera:shot_of(frame, what)
  return self.shots[frame]
    or errors.usage("%s must be a frame that this camera's read() returned, not %s", what, errors.describe(frame))
end

--- Where the surface seen at a point of one frame, held still, lies in another. Both are left images.
---@param point tectum.Point
---@param from table
---@param to table
---@return tectum.Point
function Camera:transfer(point, from, to)
  return self.device:transfer(point, self:shot_of(from, "transfer: from"), self:shot_of(to, "transfer: to"))
end

--- Meters along the optical axis to the surface seen at a point of the left image; infinite on a photograph.
---@param point tectum.Point
---@param frame table
---@return number
function Camera:depth(point, frame)
  return self.device:depth(point, self:shot_of(frame, "depth: frame"))
end

--- How many px from the fovea a far point would land after a move by ideal motors.
---@param point tectum.Point
---@param from { pan: number, tilt: number }
---@param to { pan: number, tilt: number }
---@return number
function Camera:miss(point, from, to)
  return self.device:miss(point, from, to)
end

--- The movers in a frame's left image, whether or not they are moving just then.
---@param frame table
---@return { name: string, box: tectum.Box }[]
function Camera:objects(frame)
  return self.device:objects(self:shot_of(frame, "objects: frame"))
end

function Camera:close()
  self.device:close()
end

return sim
