--- tectum doctor [--rig NAME] [--move]
local base = require("tectum.core.base")
local cameras = require("tectum.camera")
local checkup = require("tectum.doctor.checkup")
local rig = require("tectum.rig")
local secrets = require("tectum.runs.secrets")
local sheets = require("tectum.doctor.sheet")
local survey = require("tectum.doctor.survey")
local tables = require("tectum.tables")

--- Plain data as it is written in Lua.
---@param value any
---@return string
local function as_lua(value)
  if type(value) ~= "table" then
    return type(value) == "number" and base.format(value)
      or type(value) == "string" and ("%q"):format(value)
      or tostring(value)
  end
  local parts = {}
  for position, item in ipairs(value) do
    parts[position] = as_lua(item)
  end
  for _, key in ipairs(tables.keys(value)) do
    parts[#parts + 1] = key .. " = " .. as_lua(value[key])
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---@param sheet tectum.DoctorSheet
---@param name string
---@param entry table
local function print_rig(sheet, name, entry)
  sheet:note("%s = {", name:find("^[%a_][%w_]*$") and name or "[" .. as_lua(name) .. "]")
  for _, key in ipairs(tables.keys(entry)) do
    sheet:note("  %s = %s,", key, as_lua(entry[key]))
  end
  sheet:note("},")
end

---@param sheet tectum.DoctorSheet
local function list_devices(sheet)
  local port, camera = survey.ports(sheet), survey.cameras(sheet)
  if port or camera then
    local limits = { min = -20, max = 20 }
    sheet:say(
      "A start for rigs.lua, with your own kind of head (see docs/rigs.md); then run `tectum doctor --rig desk`"
    )
    print_rig(sheet, "desk", {
      camera = camera and { "v4l2", device = camera },
      head = port and { "dynamixel", device = port, pan = limits, tilt = limits },
    })
  end
end

---@param sheet tectum.DoctorSheet
---@param options { rig: string?, move: boolean? }
local function examine(sheet, options)
  local entry = tables.merge(rig.current, { camera = tables.merge(cameras.as_variant(rig.current.camera)) })
  entry.head, entry.like =
    entry.head and tables.merge(type(entry.head) == "table" and entry.head or { entry.head }), nil
  local head = entry.head and checkup.head(sheet, entry.head)
  local camera = checkup.camera(sheet, entry.camera, head)
  if options.move and head and camera then
    checkup.motion(sheet, camera, head, entry)
  elseif options.move then
    sheet:problem("nothing was moved: that takes a head that answers and a good view")
  elseif head and camera then
    sheet:note("Add --move to measure the signs, latency, settling time and backlash.")
  end
  local text = as_lua(entry)
  sheet:say(secrets.hide(text) == text and "For rigs.lua" or "For rigs.lua, with your login in place of ***")
  print_rig(sheet, options.rig or "simulator", entry)
end

---@param options { rig: string?, move: boolean? }
---@return tectum.Status
return function(options)
  local sheet = sheets.new()
  if options.rig then
    rig.select(options.rig)
  end
  list_devices(sheet)
  if options.rig or options.move then
    examine(sheet, options)
  end
  sheet:say(sheet.problems == 0 and "No problem found." or "Problems found: %d.", sheet.problems)
  return sheet.problems == 0 and "ok" or "failed"
end
