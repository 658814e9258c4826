--- T.correlate: how well a patch matches each place in an image.
local core = require("tectum.core.correlate")
local settings = require("tectum.settings")
local correlate = {}

correlate.schema = settings.declare("correlate", {
  method = {
    type = "choice",
    choices = { "cosine", "zncc" },
    default = "cosine",
    origin = "paper",
    help = "The cosine of patch and window, or zncc: the same once each channel has lost its mean.",
  },
})

--- Scores in [-1, 1], indexed by the patch's top left: (W-w+1) x (H-h+1) of them.
--- Matches a patch at every place in an image.
---@param image tectum.Image
---@param patch tectum.Image
---@param options { method: "cosine"|"zncc"? }?
---@return tectum.Map
function correlate.correlate(image, patch, options)
  return core.correlate(image, patch, correlate.schema:resolve(options).method)
end

return correlate
