--- Lists this machine's serial ports and cameras. It sends nothing to any of them.
local cameras = require("tectum.camera")
local paths = require("tectum.paths")
local serial = require("tectum.serial")
local tables = require("tectum.tables")
local uv = require("luv")
local survey = {}

local BY_ID = "/dev/serial/by-id"

--- How to get at a device file.
---@param group string The group that owns such files on Debian.
---@return string
function survey.access(group)
  return ("run `sudo usermod -aG %s $USER`, then log in again"):format(group)
end

--- The name of a port that stays the same when it is plugged in again, if it has one.
---@param port string
---@return string
local function lasting_name(port)
  for _, name in ipairs(paths.is_folder(BY_ID) and paths.list(BY_ID) or {}) do
    if paths.resolve(BY_ID .. "/" .. name) == port then
      return BY_ID .. "/" .. name
    end
  end
  return port
end

---@param sheet tectum.DoctorSheet
---@param ports table[]?
---@return string? device The first on USB.
function survey.ports(sheet, ports)
  local first
  ports = ports or serial.ports()
  sheet:say("Serial ports")
  for _, port in ipairs(ports) do
    local usb = port.vendor and (", USB %04x:%04x"):format(port.vendor, port.product) or ""
    sheet:note("%s  %s%s", lasting_name(port.name), port.description, usb)
    first = first or port.vendor and lasting_name(port.name)
    if port.vendor and not uv.fs_access(port.name, "RW") then -- A built-in port is seldom the head's.
      sheet:problem("you may not open " .. port.name, survey.access("dialout"))
    end
  end
  if #ports == 0 then
    sheet:note("None. If a head is plugged in, `sudo dmesg` shows whether the kernel saw its adapter.")
  end
  return first
end

--- Each format with its largest size.
---@param modes tectum.CameraMode[]
---@return string
local function formats_of(modes)
  local largest, words = {}, {}
  for _, mode in ipairs(modes) do
    local best = largest[mode.format] or mode
    largest[mode.format] = mode.usable and (mode.width * mode.height > best.width * best.height and mode or best) or nil
  end
  for position, format in ipairs(tables.keys(largest)) do
    words[position] = ("%s to %dx%d"):format(format, largest[format].width, largest[format].height)
  end
  return table.concat(words, ", ")
end

---@param sheet tectum.DoctorSheet
---@param found tectum.VideoDevice[]?
---@return string? device The first that can be used.
function survey.cameras(sheet, found)
  local first
  found = found or cameras.list()
  sheet:say("Cameras")
  for _, device in ipairs(found) do
    local name = device.by_id or device.device
    if device.problem then
      sheet:problem(device.problem.message, device.problem.cause == "permission" and survey.access("video") or nil)
    elseif not device.captures then
      sheet:note("%s  %s: gives no pictures", name, device.name)
    else
      local formats = formats_of(device.modes)
      sheet:note("%s  %s: %s", name, device.name, formats ~= "" and formats or "no format that can be read")
      first = first or formats ~= "" and name
    end
  end
  if #found == 0 then
    sheet:note('None. A network camera is not listed: give its URL as { "stream", url = ... }.')
  end
  return first or nil
end

return survey
