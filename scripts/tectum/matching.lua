--- T.disparity and T.flow: the stereo and motion channels' matching, at full resolution.
local core = require("tectum.core.matching")
local settings = require("tectum.settings")
local matching = {}

matching.schema = settings.declare("disparity", {
  max = { type = "integer", min = 1, max = 1024, default = 64, help = "The largest disparity searched, px." },
})

--- For a rectified pair: how far left each pixel of `left` lies in `right`, in px; negative where unknown.
---@param left tectum.Image
---@param right tectum.Image
---@param options { max: integer? }?
---@return tectum.Map
function matching.disparity(left, right, options)
  return core.disparity(left, right, matching.schema:resolve(options).max)
end

--- How far each pixel of the first image has moved in the second, in px.
---@param first tectum.Image
---@param second tectum.Image
---@return tectum.Map right
---@return tectum.Map down
function matching.flow(first, second)
  return core.flow(first, second)
end

return matching
