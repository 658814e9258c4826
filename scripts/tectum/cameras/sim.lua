--- A simulated camera on a virtual clock, with the ground truth about what it shows.
local base = require("tectum.core.base")
local core = require("tectum.core.sim")
local errors = require("tectum.errors")
local faults = require("tectum.simulator.faults")
local pace = require("tectum.simulator.pace")
local scenes = require("tectum.simulator.scenes")
local tables = require("tectum.tables")
local targets = require("tectum.simulator.target")
local sim = { schema = require("tectum.simulator.camera_settings") }

local DROP_STREAM, DRIFT_STREAM, TARGET_STREAM = 0x51d0, 0x51d1, 0x51d2
local DRIFT_PERIODS_S = { 11, 4.3 }
local AHEAD = { pan = 0, tilt = 0 }
local MAP_COLUMNS, MAP_ROWS, MAP_TILTS = 7, 5, { -20, 0, 20 }

---@class tectum.SimCamera
---@field width integer
---@field height integer
---@field fps number
---@field live boolean? It keeps the real clock.
---@field epoch number? Then: where its own time 0 lies on T.clock.
---@field settings table
---@field package given table
---@field private device any Holds the scene.
---@field private lens table
---@field private head table?
---@field private right_head table?
---@field private clock { now: number }
---@field private tick integer Frame periods from time 0 to the last frame.
---@field private index integer Of the last frame.
---@field private dice fun(): number Decides the drops.
---@field private drift_phases number[]
---@field private target tectum.SimTarget?
---@field private truths table<table, { device: any, left: table, right: table? }> For each frame still in use.
---@field private closed boolean?
local Camera = { schema = sim.schema }
Camera.__index = Camera

---@param values table
---@return number
local function focal_of(values)
  return values.width / 2 / math.tan(math.rad(values.fov / 2))
end

---@param values table
---@return number
local function target_size(values)
  return values.target and values.target.size or 0
end

---@param values table
---@return userdata
local function new_device(values)
  local build = tables.merge(values, { focal = focal_of(values), target_size = target_size(values) })
  return core.camera(build, scenes.load(values.scene, build))
end

---@param values table
---@return table
local function lens_of(values)
  local center = values.center or { x = 0, y = 0 }
  return {
    focal = focal_of(values) * values.zoom,
    aspect = values.aspect,
    center = { x = (values.width - 1) / 2 + center.x, y = (values.height - 1) / 2 + center.y },
    distortion = values.distortion or 0,
    waviness = values.waviness or 0,
    roll = values.roll,
    mirror = values.mirror,
    offset = values.offset or 0,
  }
end

---@param keys table?
---@return tectum.SimCamera
function sim.new(keys)
  local values = faults.resolve(sim.schema, keys)
  if values.stereo == nil then
    values.stereo = values.scene == "room"
  end
  local drift = base.generator(values.seed, DRIFT_STREAM)
  local camera = setmetatable({
    width = values.width,
    height = values.height,
    fps = values.fps,
    live = values.realtime,
    settings = values,
    given = tables.merge(keys, { stereo = values.stereo }),
    device = new_device(values),
    lens = lens_of(values),
    clock = { now = 0 },
    tick = -1,
    index = -1,
    dice = base.generator(values.seed, DROP_STREAM),
    drift_phases = { drift(), drift() },
    truths = setmetatable({}, { __mode = "k" }),
  }, Camera)
  if values.head then
    camera:mount(values.head)
    values.head, camera.given.head = nil, nil -- The rest is plain data, fit for a log.
  end
  return camera
end

--- Rides on a head. Simulated heads share the camera's clock, which moves on to the latest of them.
---@param head table
---@param right_head table? Turns the right eye, which the camera then has in any scene.
function Camera:mount(head, right_head)
  sim.schema:check("head", head)
  if right_head then
    sim.schema:check("head", right_head)
  end
  local now = self.clock.now
  self.head, self.right_head = pace.with_past(head), right_head and pace.with_past(right_head)
  if self.settings.realtime == nil then
    self.live = head.simulated == false
  end
  self.clock = head.true_pose and head.clock or { now = now }
  if right_head and right_head.true_pose then
    now = math.max(now, right_head.clock.now)
    right_head.clock = self.clock
  end
  self.clock.now = math.max(self.clock.now, now)
end

--- Changes a live setting from the next frame on.
---@param key string
---@param value any
function Camera:set(key, value)
  if self.closed then
    errors.usage("set: this camera is closed")
  end
  local given, values = faults.change(sim.schema, self.given, key, value)
  if key == "scene" or target_size(values) ~= target_size(self.settings) then
    self.device = new_device(values)
  end
  self.given, self.settings, self.lens = given, values, lens_of(values)
  self.target = values.target and self.target or nil
end

--- The simulator's time on the real clock, which starts when it is first asked for.
---@private
---@return number
function Camera:real_time()
  self.epoch = self.epoch or base.clock() - self.clock.now
  return base.clock() - self.epoch
end

--- Skips to the newest frame that is due, as a real camera would; the index counts those left out.
---@private
function Camera:catch_up()
  local missed = math.max(0, math.floor(self:real_time() * self.fps) - self.tick - 1)
  self.tick, self.index = self.tick + missed, self.index + (self.index < 0 and 0 or missed)
end

--- Whether `read` would return at once; it waits up to `seconds` for that.
---@param seconds number?
---@return boolean
function Camera:ready(seconds)
  if not self.live then
    return true
  end
  local left_s = (self.tick + 1) / self.fps - self:real_time()
  pace.sleep_until(base.clock() + math.min(left_s, seconds or 0))
  return left_s <= (seconds or 0)
end

--- Moves the clock on to the next frame that is not lost, and returns its time.
---@private
---@return number
function Camera:advance()
  if self.live then
    self:catch_up()
  end
  self.tick, self.index = math.max(self.tick + 1, math.ceil(self.clock.now * self.fps - 1e-6)), self.index + 1
  while self.index > 0 and self.dice() < (self.settings.drops or 0) do
    self.tick, self.index = self.tick + 1, self.index + 1
  end
  local time = self.tick / self.fps
  self.clock.now = math.max(self.clock.now, time)
  if self.live then
    pace.sleep_until(self.epoch + time)
  end
  return time
end

---@private
---@param time number
---@return table
function Camera:world_at(time)
  local values = self.settings
  if values.target and not self.target then
    self.target = targets.new(base.generator(values.seed, TARGET_STREAM))
  end
  return {
    time = time,
    residents = values.movers == true,
    crowd = tonumber(values.movers) or 0,
    coherent = values.coherent,
    target = self.target and self.target:glide(time, values.target.speed) or AHEAD,
  }
end

---@private
---@param time number
---@return number
function Camera:brightness_at(time)
  local swing = 0
  for i, period in ipairs(DRIFT_PERIODS_S) do
    swing = swing + math.sin(2 * math.pi * (time / period + self.drift_phases[i])) / #DRIFT_PERIODS_S
  end
  return self.settings.light * (1 + (self.settings.exposure_drift or 0) * swing)
end

--- One eye's image, and the shot that it shows.
---@private
---@param head table?
---@param baseline number
---@param world table
---@return tectum.Image
---@return table
function Camera:expose(head, baseline, world)
  local values, time = self.settings, world.time
  local pose = head and head:true_pose(time) or AHEAD
  local function sweep(duration)
    if head and (duration or 0) > 0 then
      return { first = head:true_pose(time - duration / 2), last = head:true_pose(time + duration / 2) }
    end
    return { first = pose, last = pose }
  end
  local shot = { lens = self.lens, world = world, baseline = baseline, pose = { pan = pose.pan, tilt = pose.tilt } }
  local sensor = {
    brightness = self:brightness_at(time),
    noise = values.noise or 0,
    exposure = sweep(values.exposure),
    shutter = sweep(values.rolling_shutter),
  }
  return self.device:expose(shot, sensor), shot
end

--- Moves the clock on to the next frame, and takes it.
---@return { image: tectum.Image, right: tectum.Image?, time: number, index: integer }
function Camera:read()
  local time = self:advance()
  for _, head in ipairs { self.head, self.right_head } do
    if head.sample then
      head:sample(self.live and self.epoch, time)
    end
  end
  local world = self:world_at(math.max(0, time - (self.settings.latency or 0)))
  local frame, truth = { time = (self.epoch or 0) + time, index = self.index }, { device = self.device }
  frame.image, truth.left = self:expose(self.head, 0, world)
  if self.settings.stereo or self.right_head then
    frame.right, truth.right = self:expose(self.right_head or self.head, self.settings.baseline, world)
  end
  self.truths[frame] = truth
  return frame
end

---@private
---@param what string
---@param frame table
---@param side "left"|"right"?
---@return table shot
---@return any device
function Camera:shot_of(what, frame, side)
  local truth = self.truths[frame]
  if not truth then
    errors.usage("%s must be a frame that this camera's read() returned, not %s", what, errors.describe(frame))
  elseif side ~= nil and side ~= "left" and side ~= "right" then
    errors.usage("%s has the sides 'left' and 'right', not %s", what, errors.describe(side))
  elseif side == "right" and not truth.right then
    errors.usage("%s has no right image; set stereo = true", what)
  end
  return truth[side or "left"], truth.device
end

--- Where the surface seen at a point of one frame's left image, held still, lies in another frame.
---@param point tectum.Point
---@param from table
---@param to table
---@param side "left"|"right"? The image of `to`.
---@return tectum.Point
function Camera:transfer(point, from, to, side)
  local shot, device = self:shot_of("transfer: from", from)
  return device:transfer(point, shot, (self:shot_of("transfer: to", to, side)))
end

--- Meters along the optical axis to the surface seen at a point of the left image.
---@param point tectum.Point
---@param frame table
---@return number
function Camera:depth(point, frame)
  local shot, device = self:shot_of("depth: frame", frame)
  return device:depth(point, shot)
end

--- The movers in a frame, whether or not they are moving just then, and the target wherever it is.
---@param frame table
---@param side "left"|"right"?
---@return { name: string, x: number, y: number, box: tectum.Box }[]
function Camera:objects(frame, side)
  local shot, device = self:shot_of("objects: frame", frame, side)
  return device:objects(shot)
end

--- The head's real angles are gain * reported + offset.
---@private
---@return { pan: number, tilt: number } gain
---@return { pan: number, tilt: number } offset
function Camera:calibration()
  local gain, offset = { pan = 1, tilt = 1 }, { pan = 0, tilt = 0 }
  if self.head and self.head.calibration then
    gain.pan, offset.pan = self.head:calibration("pan")
    gain.tilt, offset.tilt = self.head:calibration("tilt")
  end
  return gain, offset
end

--- How many px from the fovea a point at the scene's typical distance would land after a move between two
--- reported poses, by motors without steps, backlash or jitter.
---@param point tectum.Point
---@param from { pan: number, tilt: number }
---@param to { pan: number, tilt: number }
---@return number
function Camera:miss(point, from, to)
  return self.device:miss(point, from, to, self.lens, self:calibration())
end

--- The mean miss of a learner's aim, over 7x5 pixels at real tilts of -20, 0 and 20 degrees.
---@param learner { aim: function }
---@return number
function Camera:map_error(learner)
  if type(learner) ~= "table" or type(learner.aim) ~= "function" then
    errors.usage("map_error: the argument must be a learner, not %s", errors.describe(learner))
  end
  local gain, offset = self:calibration()
  local sum = 0
  for _, tilt in ipairs(MAP_TILTS) do
    local from = { pan = 0, tilt = gain.tilt ~= 0 and (tilt - offset.tilt) / gain.tilt or 0 }
    for row = 0.5, MAP_ROWS do
      for column = 0.5, MAP_COLUMNS do
        local point = { x = self.width * column / MAP_COLUMNS - 0.5, y = self.height * row / MAP_ROWS - 0.5 }
        sum = sum + self:miss(point, from, learner:aim(point, from))
      end
    end
  end
  return sum / (#MAP_TILTS * MAP_ROWS * MAP_COLUMNS)
end

function Camera:close()
  self.closed = true
  self.device:close()
end

return sim
