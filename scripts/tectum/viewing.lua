--- The settings of `model = "viewing"`. The defaults come from experiments/viewing/fit.lua.
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local viewing = {}

---@param default number
---@param min number
---@param max number
---@param help string
---@return tectum.Setting
local function number(default, min, max, help)
  return { type = "number", default = default, min = min, max = max, help = help }
end

---@type table<string, tectum.Setting>
viewing.fields = {
  blur = number(4, 2, 64, "The blur of saliency, corners and edges, working px."),
  center = number(3.5, 0, 20, "The center prior is exp(-center r), with r in image widths; 0 for none."),
  power = number(1.5, 0, 4, "The exponent of saliency."),
  corners = number(1.25, 0, 4, "The exponent of corners, which draw the eye."),
  edges = number(0.5, 0, 4, "The exponent of edges, which divides: straight ones do not."),
  foliage = number(0.25, 0, 10, "In surround, the weight of green and yellow regions; the others have 1."),
  intensity = number(0.5, 0, 10, "Multiplies the weight of intensity."),
  orientation = number(0.25, 0, 10, "Multiplies the weight of orientation."),
}

--- The constants that checked saliency settings ask for; nil for another model.
---@param values table
---@return table<string, number>?
function viewing.constants(values)
  if values.model == "viewing" then
    return values.viewing or settings.declare("viewing", viewing.fields):resolve()
  elseif values.viewing then
    errors.usage('saliency: the viewing settings need model = "viewing", not "%s"', values.model)
  end
end

return viewing
