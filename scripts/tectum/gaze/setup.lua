--- The settings of T.gaze, and the parts that they describe.
local attention = require("tectum.attention")
local cameras = require("tectum.camera")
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
    policy = {
      type = "any",
      default = "salient",
      live = true,
      help = "Where to look: 'salient', 'glance', a function of the gaze, or false to stay put.",
    },
    learner = {
      type = "any",
      default = learners.default,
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
      },
      help = "Videos to write.",
    },
  })
)

--- Every setting: `--set` wins over the script, the script over the rig, the rig over the default.
---@param options table?
---@return table
function setup.resolve(options)
  local given, taken = setup.schema:resolve(options), overrides.of(setup.schema)
  if given.head == nil and given.camera == nil and taken.camera == nil then
    given.head = rig.current.head
  end
  given.camera = cameras.as_variant(taken.camera or given.camera or rig.current.camera)
  taken.camera = nil
  for _, key in ipairs(tables.keys(taken)) do
    given = overrides.assigned(given, key, taken[key])
  end
  return setup.schema:resolve(given)
end

--- A simulated device's description with the gaze's seed, unless it has its own.
---@param described any
---@param schema_of string The module that declares its settings.
---@param seed integer
---@return any
local function seeded(described, schema_of, seed)
  local variant = type(described) == "string" and { described } or described
  if type(variant) == "table" and variant[1] == "sim" and require(schema_of).schema.fields.seed then
    return tables.merge({ seed = seed }, variant)
  end
  return described
end

---@param values table
---@return tectum.Camera
---@return tectum.Head?
function setup.devices(values)
  local camera = cameras.new(seeded(values.camera, "tectum.cameras.sim", values.seed))
  local head = values.head and heads.new(seeded(values.head, "tectum.heads.sim", values.seed)) or nil
  if head and camera.mount then
    camera:mount(head)
  end
  return camera, head
end

--- The learner for frames of a size.
---@param values table
---@param size tectum.Size
---@param head tectum.Head?
---@return tectum.Learner
function setup.learner(values, size, head)
  local learner = values.learner
  if type(learner) ~= "table" or not learner.aim then
    local name, keys = settings.variant("learner", learner, learners.names, learners.default)
    local known = { name, width = size.width, height = size.height, seed = values.seed, limits = head and head.limits }
    learner = learners.new(tables.merge(known, keys))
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
