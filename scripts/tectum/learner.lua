--- T.learner: turns pixels into poses, and learns to from the saccades it is shown.
local core = require("tectum.core.learner")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local learner = {}

--- Each has the `fields` of its own settings, and may have `implied`, which computes further values from them.
local KINDS = {
  calibrated = require("tectum.learners.calibrated"),
  geometric = require("tectum.learners.geometric"),
  rodemann = require("tectum.learners.rodemann"),
}

---@type table<string, tectum.Setting>
local SHARED_FIELDS = {
  width = { type = "integer", min = 1, max = 32768, required = true, help = "Width of the frames, px." },
  height = { type = "integer", min = 1, max = 32768, required = true, help = "Height of the frames, px." },
  seed = { type = "integer", min = -2 ^ 53, max = 2 ^ 53, default = 1, help = "Chooses the first, random map." },
  limits = {
    type = "table",
    default = { pan = { min = -180, max = 180 }, tilt = { min = -90, max = 90 } },
    help = "The head's range in degrees: { pan = { min, max }, tilt = { min, max } }.",
  },
}

learner.default = "geometric"
learner.names = tables.keys(KINDS)
---@type table<string, tectum.Schema>
learner.schemas = {}
for name, kind in pairs(KINDS) do
  learner.schemas[name] = settings.declare("learner " .. name, tables.merge(SHARED_FIELDS, kind.fields))
end

local SACCADE = settings.declare("observe", {
  point = { type = "table", help = "The point that was aimed at; none for a look at a pose." },
  from = { type = "table", required = true, help = "The pose before, as the head reported it." },
  to = { type = "table", required = true, help = "The pose after, as the head reported it." },
  before = { type = "table", required = true, help = "The last two images before the move." },
  after = { type = "table", required = true, help = "The first two images once the head had settled." },
  learn = { type = "boolean", default = true, help = "False measures the saccade and changes nothing." },
})

---@class tectum.Observation
---@field point tectum.Point?
---@field from tectum.Pose
---@field to tectum.Pose
---@field before tectum.Image[]
---@field after tectum.Image[]
---@field learn boolean?

---@class tectum.Lesson
---@field learned boolean
---@field reason string? Why not.
---@field error number? Px from the point to what landed in the fovea, when both are known.
---@field confidence number From 0 to 1.

---@class tectum.Learner
---@field name string
---@field width integer
---@field height integer
---@field settings table
---@field schema tectum.Schema
---@field package handle any
local Learner = { measures = true } -- It can observe without learning.
Learner.__index = Learner

---@param self any
---@param method string
---@return any
local function handle_of(self, method)
  if getmetatable(self) ~= Learner then
    errors.usage("%s is a method: write learner:%s(...), with a colon", method, method)
  end
  return self.handle
end

---@param name string
---@param values table
---@return table
local function with_implied(name, values)
  local implied = KINDS[name].implied
  return tables.merge(implied and implied(values), values)
end

--- The pose that brings `point`, seen at `pose`, into the fovea. It is not clipped to the limits.
---@param point tectum.Point
---@param pose tectum.Pose
---@return tectum.Pose
function Learner:aim(point, pose)
  return handle_of(self, "aim"):aim(point, pose)
end

--- Measures one saccade and learns from it.
---@param saccade tectum.Observation
---@return tectum.Lesson
function Learner:observe(saccade)
  local handle, seen = handle_of(self, "observe"), SACCADE:resolve(saccade)
  return handle:observe(seen.point, seen.from, seen.to, seen.before, seen.after, seen.learn)
end

--- Changes a live setting, and keeps what was learned.
---@param key string
---@param value any
function Learner:set(key, value)
  local handle = handle_of(self, "set")
  self.settings[key] = self.schema:check_live(key, value)
  handle:configure(self.name, with_implied(self.name, self.settings))
end

--- What `aim` gives for each pixel from the pose 0, 0, in degrees.
---@return tectum.Map pan
---@return tectum.Map tilt
function Learner:map()
  return handle_of(self, "map"):map(self.width, self.height)
end

--- The motor map at the nodes of a grid over the image, as rows { x, y, pan, tilt }.
---@param options table? See `tectum.figure.grid`.
---@return table[]
function Learner:grid(options)
  handle_of(self, "grid")
  return require("tectum.figure.grid").rows(self, options)
end

--- Draws the motor map as a grid.
---@param options table { file = , title = }
function Learner:plot(options)
  handle_of(self, "plot")
  require("tectum.figure").motor_map(self, options)
end

--- What the learner has found out about the camera and the head. Only a geometric one finds out anything.
---@return tectum.Calibration
function Learner:report()
  return handle_of(self, "report"):report()
end

--- All that was learned, as named numbers and lists of numbers. The settings are not part of it.
---@return table<string, number|number[]>
function Learner:state()
  return handle_of(self, "state"):state()
end

--- Takes on the state of a learner of the same kind and size. After an error, nothing has changed.
---@param state table<string, number|number[]>
function Learner:restore(state)
  handle_of(self, "restore")
  local fresh = core.new(self.name, with_implied(self.name, self.settings))
  fresh:restore(state)
  self.handle = fresh
end

--- Writes the settings and all that was learned, atomically. `T.learner { file = path }` loads them.
---@param path string
function Learner:save(path)
  handle_of(self, "save")
  require("tectum.learners.files").save(self, path)
end

--- Writes the camera that was found as a ROS camera_info YAML file.
---@param path string
---@param name string? Its camera_name; "camera" by default.
function Learner:camera_info(path, name)
  handle_of(self, "camera_info")
  require("tectum.learners.files").save_camera_info(self, path, tostring(name or "camera"))
end

--- A map from pixels to poses that learns from each saccade: { kind, key = value }, or { file = path }.
---@param variant string|table { name, width = , height = , ... }, or { file = path }
---@return tectum.Learner
function learner.new(variant)
  if type(variant) == "table" and variant.file ~= nil then
    return require("tectum.learners.files").load(variant, learner.new)
  end
  local name, given = settings.variant("learner", variant, learner.names, learner.default)
  local values = learner.schemas[name]:resolve(given)
  local handle = core.new(name, with_implied(name, values))
  return setmetatable({
    name = name,
    width = values.width,
    height = values.height,
    settings = values,
    schema = learner.schemas[name],
    handle = handle,
  }, Learner)
end

return learner
