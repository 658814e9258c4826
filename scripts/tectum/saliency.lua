--- T.saliency: what stands out in a picture (Ude, Moren and Cheng 2007; Itti, Koch and Niebur 1998).
local core = require("tectum.core.saliency")
local errors = require("tectum.errors")
local image = require("tectum.image")
local overrides = require("tectum.overrides")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local saliency = {}

saliency.channels = { "intensity", "color", "orientation", "motion", "disparity" }

local MODELS = {
  ude = { channels = saliency.channels, normalization = "peaks" },
  itti = { channels = { "intensity", "color", "orientation" }, normalization = "itti" },
}

---@param names any[]
---@param owner string
---@return string[]
local function check_channels(names, owner)
  if #names == 0 or #tables.keys(names) > 0 then
    errors.usage('%s must be a list of names, such as { "color", "motion" }', owner)
  end
  for _, name in ipairs(names) do
    if not tables.find(saliency.channels, name) then
      errors.unknown(owner, "channel", name, saliency.channels)
    end
  end
  return tables.merge(names)
end

local weights = {}
for _, name in ipairs(saliency.channels) do
  weights[name] = { type = "number", min = 0, max = 1e9, default = 1, help = "The weight of " .. name .. "." }
end

---@type table<string, tectum.Setting>
saliency.fields = {
  model = {
    type = "choice",
    choices = tables.keys(MODELS),
    default = "ude",
    help = "Ude et al.'s five channels, or Itti et al.'s three.",
  },
  channels = {
    type = "table",
    check = check_channels,
    help = "The channels to use. By default, all of the model's that the input allows.",
  },
  weights = {
    type = "table",
    fields = weights,
    default = {},
    origin = "paper",
    live = true,
    help = "Each channel's weight in Eq. 2. Those of the channels present are scaled to sum to 1.",
  },
  normalization = {
    type = "choice",
    choices = { "itti", "peaks" },
    help = "How a map with many peaks is played down. By default, as the model does.",
  },
  resolution = {
    type = "choice",
    choices = { "auto", "native" },
    default = "auto",
    help = "Work at about 320x240, the size that the model's scales suit, or on every pixel.",
  },
  max_disparity = {
    type = "number",
    min = 0.01,
    max = 0.5,
    default = 0.1,
    help = "The largest disparity searched, as a share of the image's width.",
  },
  threads = { type = "integer", min = 1, max = 1, default = 1, help = "Threads that work on a frame." },
}
saliency.schema = settings.declare("saliency", saliency.fields)

--- The channels that settings select, as a set.
---@param values table
---@return table<string, boolean>
function saliency.selected(values)
  local selected = {}
  for _, name in ipairs(values.channels or MODELS[values.model].channels) do
    selected[name] = true
  end
  return selected
end

--- The core's stage from frames to cells.
---@param size tectum.Size
---@param values table
---@param channels table<string, boolean>
---@return any
function saliency.new_stage(size, values, channels)
  local normalization = values.normalization or MODELS[values.model].normalization
  return core.new(size.width, size.height, tables.merge(values, { normalization = normalization }), channels)
end

--- Cells as a smooth map of an image's size.
---@param cells tectum.Map
---@param size tectum.Size
---@return tectum.Map
function saliency.show(cells, size)
  return core.show(cells, size.width, size.height)
end

-- Pictures tend to come in runs of one size, so a stage serves again until it is collected.
local stages = setmetatable({}, { __mode = "v" })

--- The saliency of a still picture, in cells.
---@param picture tectum.Image
---@param values table
---@return tectum.Map
function saliency.cells(picture, values)
  local channels = saliency.selected(values)
  channels.motion, channels.disparity = nil, nil
  if not next(channels) then
    errors.usage("saliency: one picture has no %s; use T.attention on a stream", table.concat(values.channels, " or "))
  end
  local key = table.concat({
    picture.width,
    picture.height,
    values.model,
    values.normalization or "",
    values.resolution,
    table.concat(tables.keys(channels), " "),
  }, " ")
  local stage = stages[key] or saliency.new_stage(picture, values, channels)
  stages[key] = stage
  return stage:update(picture, nil, values.weights)
end

--- A map of the picture's size, from 0 to 1. It is not rescaled: a picture where nothing stands out stays near 0.
---@param picture tectum.Image
---@param options table?
---@return tectum.Map
function saliency.of_picture(picture, options)
  if not image.is_image(picture) then
    errors.usage(
      "saliency: the first argument must be an image, not %s; load one with T.image",
      errors.describe(picture)
    )
  end
  return saliency.show(
    saliency.cells(picture, saliency.schema:resolve(overrides.apply(saliency.schema, options))),
    picture
  )
end

return saliency
