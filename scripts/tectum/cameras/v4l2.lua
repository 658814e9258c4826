--- A USB webcam or another Video4Linux camera.
local core = require("tectum.core.camera")
local errors = require("tectum.errors")
local framing = require("tectum.cameras.framing")
local live = require("tectum.cameras.live")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local v4l2 = {}

local FORMATS = { "yuyv", "uyvy", "nv12", "rgb", "bgr", "mjpeg", "jpeg", "gray" } -- In order of preference.
local USUAL_SIZE = { width = 640, height = 480 }
local RATE_TOLERANCE = 0.02 -- 29.97 counts as 30.

---@param what string The unit of its value.
---@return tectum.Setting
local function lockable(what)
  return {
    type = "any",
    default = "lock",
    off = true,
    help = "'lock' holds what the camera chose, a number sets it " .. what .. ", false leaves it alone.",
    check = function(value, name)
      if value ~= "lock" and not (settings.is_finite(value) and value >= 0) then
        errors.usage("%s must be 'lock', a number %s, or false, not %s", name, what, errors.describe(value))
      end
      return value
    end,
  }
end

local LOCKS = {
  exposure = lockable("in seconds"),
  focus = lockable("in the camera's units"),
  white_balance = lockable("in kelvin"),
}

v4l2.schema = settings.declare(
  "camera",
  tables.merge(live.fields(3), LOCKS, {
    device = { type = "string", required = true, help = "Such as /dev/video0, or a name under /dev/v4l/by-id." },
    fps = { type = "number", min = 0.1, max = 1000, default = 30, help = "Frames a second, or the nearest on offer." },
    format = { type = "choice", choices = FORMATS, help = "What the camera sends; by default the best on offer." },
    capture = {
      type = "table",
      fields = {
        width = { type = "integer", min = 1, required = true, help = "Of the whole picture, px." },
        height = { type = "integer", min = 1, required = true, help = "Likewise." },
      },
      help = "The size that the camera sends; by default the least that covers width and height.",
    },
  })
)

---@class tectum.CameraMode: tectum.Size
---@field format string
---@field code integer V4L2's number for the format.
---@field usable boolean Whether this format can be read.
---@field fps number?

---@class tectum.VideoDevice
---@field device string
---@field by_id string? A name that stays the same when it is plugged in again.
---@field problem tectum.Error? Why it cannot be opened; then it has none of the fields below.
---@field name string
---@field driver string
---@field bus string
---@field captures boolean
---@field modes tectum.CameraMode[]
---@field controls table<string, { min: number, max: number, step: number }>

--- What a device offers. Changes nothing, and works while it is in use.
---@param device string
---@return tectum.VideoDevice
function v4l2.describe(device)
  return tables.merge(live.checked(device, core.survey(device)), { device = device })
end

---@param folder string
---@param pattern string
---@return string[] paths In natural order.
local function entries(folder, pattern)
  local uv, paths = require("luv"), {}
  local scan = uv.fs_scandir(folder)
  for name in scan and uv.fs_scandir_next or next, scan or {} do
    paths[#paths + 1] = name:find(pattern) and folder .. "/" .. name or nil
  end
  table.sort(paths, function(a, b)
    return #a < #b or #a == #b and a < b
  end)
  return paths
end

--- Every video device.
---@param folder string? By default /dev.
---@return tectum.VideoDevice[]
function v4l2.list(folder)
  folder = folder or "/dev"
  local realpath, links, found = require("luv").fs_realpath, {}, {}
  for _, link in ipairs(entries(folder .. "/v4l/by-id", "")) do
    links[realpath(link) or link] = link
  end
  for position, device in ipairs(entries(folder, "^video%d+$")) do
    local ok, described = pcall(v4l2.describe, device)
    if not ok and errors.kind_of(described) ~= "device" then
      error(described, 0)
    end
    found[position] = ok and described or { device = device, problem = described }
    found[position].by_id = links[realpath(device) or device]
  end
  return found
end

--- Lower is better, and an earlier number outweighs the later ones.
---@param mode tectum.CameraMode
---@param wanted { width: number?, height: number?, fps: number, calibrated: tectum.Size? }
---@return number[]
local function cost_of(mode, wanted)
  local enlargement = math.max((wanted.width or 0) / mode.width, (wanted.height or 0) / mode.height, 1)
  local rate, calibrated = (mode.fps or wanted.fps) / wanted.fps, wanted.calibrated
  return {
    calibrated and (mode.width ~= calibrated.width or mode.height ~= calibrated.height) and 1 or 0,
    calibrated and math.abs(mode.width / mode.height - calibrated.width / calibrated.height) or 0,
    mode.format == "gray" and 1 or 0,
    enlargement,
    math.max(0, 1 - RATE_TOLERANCE - rate),
    mode.width * mode.height,
    tables.find(FORMATS, mode.format),
    rate,
  }
end

---@param a number[]
---@param b number[]
---@return boolean
local function is_less(a, b)
  local position = 1
  while position < #a and a[position] == b[position] do
    position = position + 1
  end
  return a[position] < b[position]
end

---@param found tectum.VideoDevice
local function refuse_modes(found)
  local offers = {}
  for _, mode in ipairs(found.modes) do
    local offer = ("%s %dx%d"):format(mode.format, mode.width, mode.height)
    offers[#offers + 1] = not tables.find(offers, offer) and offer or nil
  end
  local template = "camera %s: it has no format and size that was asked for and can be read; it offers %s"
  local listed = table.concat(offers, ", ", 1, math.min(#offers, 24)) .. (#offers > 24 and ", ..." or "")
  errors.device("unsupported", template, found.device, #offers > 0 and listed or "none")
end

---@param found tectum.VideoDevice
---@param values table
---@param lens tectum.Calibration?
---@return tectum.CameraMode
local function choose_mode(found, values, lens)
  local eyes, size = values.stereo and 2 or 1, (values.width or values.height) and values or USUAL_SIZE
  local wanted = { width = size.width and eyes * size.width, height = size.height, fps = values.fps }
  wanted.calibrated = lens and lens.width and { width = eyes * lens.width, height = lens.height }
  local best, least
  for _, mode in ipairs(found.modes) do
    local capture = values.capture or mode
    local is_allowed = mode.usable and mode.format == (values.format or mode.format)
    local cost = is_allowed and mode.width == capture.width and mode.height == capture.height and cost_of(mode, wanted)
    if cost and (not least or is_less(cost, least)) then
      best, least = mode, cost
    end
  end
  return best or refuse_modes(found) --[[@as tectum.CameraMode]]
end

--- A control that the camera lacks is no failure, and is worth a word only if it was asked for.
---@param camera tectum.LiveCamera
---@param given table
local function warn_of_locks(camera, given)
  local status = camera:status()
  for _, name in ipairs(tables.keys(LOCKS)) do
    if given[name] and not status[name] then
      io.stderr:write(
        ("tectum: warning: camera %s cannot set its %s, which stays as it is\n"):format(camera.name, name)
      )
    end
  end
end

---@param given table
---@return tectum.LiveCamera
function v4l2.new(given)
  local values = v4l2.schema:resolve(given)
  local frames, found = framing.new(values), v4l2.describe(values.device)
  if not found.captures then
    local template = "camera %s: this node of '%s' gives no pictures; try the one before it, or see `tectum doctor`"
    errors.device("unsupported", template, values.device, found.name)
  end
  local mode = tables.merge(choose_mode(found, values, frames.eyes[1]), { fps = values.fps })
  local camera = live.new(values.device, core.v4l2(values.device, mode, values), frames, values)
  warn_of_locks(camera, given)
  return camera
end

return v4l2
