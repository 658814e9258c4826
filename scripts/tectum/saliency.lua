--- T.saliency: what stands out in a picture (Ude, Moren and Cheng 2007; Itti, Koch and Niebur 1998).
local channel = require("tectum.channel")
local core = require("tectum.core.saliency")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local image = require("tectum.image")
local overrides = require("tectum.overrides")
local settings = require("tectum.settings")
local stage = require("tectum.stage")
local tables = require("tectum.tables")
local topdown = require("tectum.attention.topdown")
local viewing = require("tectum.viewing")
local saliency = {}

local MODELS = {
  ude = { channels = { "intensity", "color", "orientation", "motion", "disparity" }, normalization = "peaks" },
  itti = { channels = { "intensity", "color", "orientation" }, normalization = "itti" },
  viewing = { channels = { "surround", "intensity", "orientation", "motion" }, normalization = "peaks" },
}

---@type table<string, tectum.Setting>
saliency.fields = tables.merge(topdown.fields, {
  model = {
    type = "choice",
    choices = tables.keys(MODELS),
    default = "ude",
    help = "Ude et al.'s five channels, Itti et al.'s three, or a prediction of where people look.",
  },
  viewing = { type = "table", fields = viewing.fields, help = "The fitted constants of the viewing model." },
  channels = {
    type = "table",
    check = channel.check_list,
    help = "Names, or what T.channel made. By default, all of the model's that the input allows.",
  },
  weights = {
    type = "table",
    fields = channel.weights,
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
  threads = { type = "integer", min = 1, max = 2, default = 1, help = "Threads that work on a frame." },
})
saliency.schema = settings.declare("saliency", saliency.fields)

--- The channels that settings select.
---@param values table
---@return (string|tectum.Channel)[]
function saliency.selected(values)
  return values.channels or MODELS[values.model].channels
end

---@param size tectum.Size
---@param values table
---@param channels (string|tectum.Channel)[]
---@return tectum.Stage
function saliency.new_stage(size, values, channels)
  local normalization = values.normalization or MODELS[values.model].normalization
  local fitted = viewing.constants(values)
  local gains = fitted and { intensity = fitted.intensity, orientation = fitted.orientation }
  return stage.new(size, tables.merge(values, { normalization = normalization, viewing = fitted }), channels, gains)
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
  local channels = {}
  local key = { picture.width, picture.height, values.model, values.normalization or "", values.resolution }
  key[#key + 1] = values.threads
  for _, entry in ipairs(saliency.selected(values)) do
    if entry ~= "motion" and entry ~= "disparity" then
      channels[#channels + 1] = entry
      key[#key + 1] = type(entry) == "string" and entry or ("%p"):format(entry)
    end
  end
  for _, name in ipairs(tables.keys(values.viewing or {})) do
    key[#key + 1] = values.viewing[name]
  end
  if #channels == 0 then
    errors.usage("saliency: one picture has no %s; use T.attention on a stream", table.concat(values.channels, " or "))
  end
  local id = table.concat(key, " ")
  local still = stages[id] or saliency.new_stage(picture, values, channels)
  stages[id] = still
  still:rewind()
  return still:update({ image = picture }, values.weights)
end

--- A map of the picture's size, from 0 to 1. It is not rescaled: a picture where nothing stands out stays near 0.
--- How much each place in a picture stands out.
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
  local values = current.settings(saliency.schema:resolve(overrides.apply(saliency.schema, options)))
  return topdown.of_picture(saliency.show(saliency.cells(picture, values), picture), picture, values)
end

return saliency
