--- Opens a rig's devices and judges them. It changes the descriptions to what they should be.
local cameras = require("tectum.camera")
local errors = require("tectum.errors")
local heads = require("tectum.head")
local motion = require("tectum.doctor.motion")
local statuses = require("tectum.statuses")
local stillness = require("tectum.core.stillness")
local survey = require("tectum.doctor.survey")
local tables = require("tectum.tables")
local checkup = {}

local BAUD_RATES = { 9600, 57600, 115200, 1000000, 38400, 19200, 4800, 2400 }
local WATCHED_FRAMES = 15
local DARKEST, BRIGHTEST = 0.06, 0.96 -- Mean intensities.
local LEAST_TEXTURED = 0.02 -- The share of pixels that stand out from their surround by 2 gray levels.
local LEAST_STILL = 0.5
local LEAST_LATENCY_S = 0.005

local REMEDIES = {
  missing = "check the cable and the name; `tectum doctor` lists the devices that are there",
  busy = "end the program that has it; `fuser -v DEVICE` names that",
  silent = "check the power and the cable; if only one servo is named, check its id with the maker's tool",
  garbled = "check the baud rate and the supply voltage, and that no two servos share an id",
  stuck = "free the axis, and check the supply and the load",
}

--- Calls `step`. A failure of a device becomes a problem on the sheet.
---@param sheet tectum.DoctorSheet
---@param group string Who may open the device.
---@param step fun(): any
---@return any
---@return string? cause
local function attempt(sheet, group, step)
  local ok, outcome = pcall(step)
  if ok then
    return outcome
  end
  local kind = errors.kind_of(outcome)
  if not kind or kind == "usage" or statuses.is_interruption(outcome) then
    error(outcome, 0)
  end
  sheet:problem(outcome.message, outcome.cause == "permission" and survey.access(group) or REMEDIES[outcome.cause])
  return nil, outcome.cause
end

--- The baud rate at which a head that was silent answers, if any does.
---@param described table
---@return integer?
local function answering_rate(described)
  if type(described.device) ~= "string" or described.device:find("^tcp://") then
    return nil
  end
  for _, baud in ipairs(BAUD_RATES) do
    local trial = tables.merge(described, { baud = baud, reconnect = false })
    trial.reset = nil -- That would sweep the head.
    local ok, head = pcall(heads.new, trial)
    if ok then
      head:close()
      return baud
    end
  end
end

---@param sheet tectum.DoctorSheet
---@param described table
---@return tectum.Head?
function checkup.head(sheet, described)
  sheet:say("Head")
  local function open()
    local head = heads.new(described)
    local pose = head:pose()
    sheet:note("%s answers, at pan %.1f and tilt %.1f degrees", described[1], pose.pan, pose.tilt)
    return head
  end
  local head, cause = attempt(sheet, "dialout", open)
  local baud = (cause == "silent" or cause == "garbled") and answering_rate(described)
  if baud then
    sheet:note("  It answers at %d baud: set baud = %d", baud, baud)
    described.baud = baud
    head = attempt(sheet, "dialout", open)
  end
  return head
end

--- Whether the view is fit to learn from, and so to measure with.
---@param sheet tectum.DoctorSheet
---@param frames tectum.Frame[] The last two.
---@return boolean
local function judge_view(sheet, frames)
  local image = frames[2].image
  local gray = image:plane("intensity")
  local watch, scale = stillness.new(image.width, image.height), image.width / 348
  watch:push(frames[1].image)
  local still = watch:push(image, true)
  if gray:mean() < DARKEST then
    sheet:problem("the picture is dark", "take off the lens cap, add light, or lengthen the exposure")
  elseif gray:mean() > BRIGHTEST then
    sheet:problem("the picture is burnt out", "shorten the exposure, or face away from the light")
  elseif not still or (gray:blur(1.5 * scale) - gray:blur(5 * scale)):abs():above(2 / 255):mean() < LEAST_TEXTURED then
    sheet:problem("the picture has no texture to learn from", "check the focus, and face a scene with detail")
  elseif still < LEAST_STILL then
    sheet:problem(
      "most of the picture moves or flickers",
      "face a still scene; under lamps, expose for a multiple of 10 ms (50 Hz) or 8.33 ms (60 Hz)"
    )
  else
    return true
  end
  return false
end

---@param sheet tectum.DoctorSheet
---@param described table
---@param head tectum.Head? A simulated camera rides on it.
---@return tectum.Camera? camera If its view is good.
function checkup.camera(sheet, described, head)
  sheet:say("Camera")
  return (
    attempt(sheet, "video", function()
      local camera, frames = cameras.new(described), {}
      if head and camera.mount then
        camera:mount(head)
      end
      for position = 1, WATCHED_FRAMES do
        frames[position] = camera:read() or frames[position - 1]
      end
      local first, last = frames[1], frames[WATCHED_FRAMES]
      local rate = last.time > first.time and (last.index - first.index) / (last.time - first.time) or 0
      local eyes = last.right and " in stereo" or ""
      sheet:note(
        "%s gives %dx%d%s at %.1f frames a second",
        described[1],
        last.image.width,
        last.image.height,
        eyes,
        rate
      )
      return judge_view(sheet, { frames[WATCHED_FRAMES - 1], last }) and camera or nil
    end)
  )
end

-- A turn to the right moves the view left, and a turn up moves it down.
local EXPECTED = { pan = { along = "x", across = "y", sign = -1 }, tilt = { along = "y", across = "x", sign = 1 } }

---@param sheet tectum.DoctorSheet
---@param axis "pan"|"tilt"
---@param found tectum.AxisFindings
---@param head table Its description.
local function judge_axis(sheet, axis, found, head)
  local expected = EXPECTED[axis]
  local along, across = found.shift[expected.along] * expected.sign, found.shift[expected.across]
  if not found.step then
    sheet:problem("the view does not move with " .. axis, "check that this camera is on this head, and the coupling")
    return
  end
  local template = "%-4s  %.2f px a degree, backlash %.2f degrees, settles in %.2f s after %.0f degrees"
  sheet:note(template, axis, math.sqrt(along ^ 2 + across ^ 2), found.backlash, found.settling, found.step)
  if math.abs(across) > math.abs(along) then
    sheet:problem(
      axis .. " moves the view the other axis' way",
      "swap the axes' ids or channels, unless the camera is on its side"
    )
  elseif along < 0 and head[1] == "sim" then
    sheet:problem(axis .. " runs backward", "give it a gain of the other sign")
  elseif along < 0 then
    -- The limits are mirrored with the axis, so that the head keeps to the same stretch of its travel.
    local old = head[axis]
    head[axis] = tables.merge(old, { min = -old.max, max = -old.min })
    head[axis].invert = not old.invert or nil
    sheet:problem(axis .. " runs backward", "use the lines below, unless the camera is upside down or mirrored")
  end
end

---@param sheet tectum.DoctorSheet
---@param camera tectum.Camera
---@param head tectum.Head
---@param rig { camera: table, head: table }
function checkup.motion(sheet, camera, head, rig)
  sheet:say("Moving the head, by up to 8 degrees")
  local found = attempt(sheet, "dialout", function()
    return motion.measure(camera, head)
  end)
  local latency, count = 0, 0
  for _, axis in ipairs(found and { "pan", "tilt" } or {}) do
    if not found[axis] then
      sheet:note("%s has no room to move within its limits", axis)
    else
      judge_axis(sheet, axis, found[axis], rig.head)
      latency, count = latency + (found[axis].latency or 0), count + (found[axis].latency and 1 or 0)
    end
  end
  if count > 0 then
    latency = latency / count
    sheet:note("camera latency %.3f s, beyond what its time stamps allow for", latency)
    if rig.camera[1] ~= "sim" and camera.schema.fields.latency and math.abs(latency) > LEAST_LATENCY_S then
      rig.camera.latency = math.floor(1000 * math.max(0, (rig.camera.latency or 0) + latency) + 0.5) / 1000
    end
  end
end

return checkup
