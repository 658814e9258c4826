--- The settings of the learner that is told its camera, and learns nothing.
local calibrated = {}

---@param help string
---@param min number
---@return tectum.Setting
local function pixels(help, min)
  return { type = "number", min = min, max = 1e7, live = true, help = help }
end

---@type table<string, tectum.Setting>
calibrated.fields = {
  fov = {
    type = "number",
    min = 0.01,
    max = 179,
    default = 50,
    live = true,
    help = "Horizontal view in degrees, used unless fx is given.",
  },
  fx = pixels("Horizontal focal length, px.", 0.001),
  fy = pixels("Vertical focal length, px; by default fx.", 0.001),
  cx = pixels("Column of the optical axis; by default the fovea's.", -1e7),
  cy = pixels("Row of the optical axis; by default the fovea's.", -1e7),
}

--- The values that follow from the settings, where they were not given.
---@param given table
---@return table
function calibrated.implied(given)
  local fx = given.fx or given.width / 2 / math.tan(math.rad(given.fov) / 2)
  return { fx = fx, fy = fx, cx = (given.width - 1) / 2, cy = (given.height - 1) / 2 }
end

return calibrated
