--- The settings of T.gaze, and the parts that they describe.
local attention = require("tectum.attention")
local cameras = require("tectum.camera")
local devices = require("tectum.gaze.devices")
local errors = require("tectum.errors")
local heads = require("tectum.head")
local learners = require("tectum.learner")
local overrides = require("tectum.overrides")
local prism = require("tectum.gaze.prism")
local rig = require("tectum.rig")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local setup = {}

setup.schema = settings.declare(
  "gaze",
  tables.merge(attention.fields, {
    camera = { type = "any", help = "As for T.camera; by default the rig's." },
    head = { type = "any", help = "As for T.head; by default the rig's, unless a camera is given. False for none." },
    right_head = { type = "any", help = "As for T.head: turns the right eye, which then aims by its own learner." },
    right_learner = { type = "any", help = "As for T.learner; by default one like the left eye's." },
    faults = { type = "boolean", help = "False makes a simulated camera and head clean, unless they say otherwise." },
    policy = {
      type = "any",
      default = "salient",
      live = true,
      help = "Where to look: 'salient', 'glance', 'pursue', 'search', a function of the gaze, or false to stay put.",
    },
    learner = {
      type = "any",
      help = "As for T.learner, which is told the size and limits.",
    },
    learn = { type = "boolean", default = true, live = true, help = "False freezes the learner." },
    prism = {
      type = "choice",
      choices = prism.names,
      default = false,
      off = true,
      live = true,
      help = "Flips the image: 'flip_y' is upside down, as in Rodemann et al.",
    },
    schedule = { type = "table", default = {}, help = "Changes of live settings, by saccades, frames or seconds." },
    seed = {
      type = "integer",
      min = -2 ^ 53,
      max = 2 ^ 53,
      default = 1,
      help = "Seeds the policy, and the learner and simulator unless they have their own.",
    },
    truth = { type = "any", off = true, help = "A CSV file of boxes, or { path, margin = 8 }, for `hit`." },
    record = {
      type = "table",
      off = true,
      fields = {
        overlay = { type = "string", off = true, help = "A video of the frames with saliency and gaze drawn on them." },
        video = { type = "string", off = true, help = "A video of the frames as they were seen." },
        saccades = { type = "string", off = true, help = "A new folder for every saccade's frames, for T.replay." },
      },
      help = "What to write while it runs.",
    },
  })
)

--- Every setting: `--set` wins over the script, the script over the rig, the rig over the default.
---@param options table?
---@return table
function setup.resolve(options)
  local given, taken = setup.schema:resolve(options), overrides.of(setup.schema)
  if given.head == nil and given.camera == nil and taken.camera == nil then
    given.head, given.right_head = rig.current.head, given.right_head or rig.current.right_head
  end
  given.camera = cameras.as_variant(taken.camera or given.camera or rig.current.camera)
  taken.camera = nil
  return setup.schema:resolve(overrides.assign_all(given, taken))
end

--- A simulated device's description with the gaze's seed and `faults`, unless it has its own.
---@param described any
---@param values table
---@param seed integer
---@return any
local function completed(described, values, seed)
  local variant = type(described) == "string" and { described } or described
  if type(variant) == "table" and variant[1] == "sim" then
    return tables.merge({ seed = seed, faults = values.faults }, variant)
  end
  return described
end

---@param values table
---@return tectum.Camera
---@return tectum.Head? head
---@return tectum.Head? right_head
function setup.devices(values)
  if values.right_head and not values.head then
    errors.usage("gaze: a right_head needs a head for the left eye")
  end
  local camera = devices.open(cameras, completed(values.camera, values, values.seed))
  local head = values.head and devices.open(heads, completed(values.head, values, values.seed)) or nil
  local right_head = values.right_head and devices.open(heads, completed(values.right_head, values, values.seed + 1))
    or nil
  if head and camera.mount then
    camera:mount(head, right_head)
  end
  return camera, head, right_head
end

--- One learner cannot serve two eyes, so the right eye shares only a description.
---@param values table
---@return any
function setup.right_learner(values)
  local left = values.learner
  local is_made = type(left) == "table" and (left.aim or left.file)
  return values.right_learner or not is_made and left or learners.default
end

--- The learner for frames of a size.
---@param learner any A description, or a learner.
---@param seed integer
---@param size tectum.Size
---@param head { limits: tectum.Limits? }?
---@return tectum.Learner
function setup.learner(learner, seed, size, head)
  if type(learner) ~= "table" or not learner.aim then
    local known = { width = size.width, height = size.height, seed = seed, limits = head and head.limits }
    learner = learners.new(tables.merge(known, type(learner) == "table" and learner or { learner }))
  elseif type(learner.aim) ~= "function" or type(learner.observe) ~= "function" then
    errors.usage("gaze: a learner needs the methods aim and observe")
  end
  if (learner.width or size.width) ~= size.width or (learner.height or size.height) ~= size.height then
    local template = "gaze: the learner is for %sx%s images but the camera gives %sx%s"
    errors.usage(template, learner.width, learner.height, size.width, size.height)
  end
  return learner
end

return setup
