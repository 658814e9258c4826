--- T.head: a pan-tilt unit, behind the safety layer. Any table with `move`, `pose`, `settled` and `limits` drives one.
local axes = require("tectum.heads.axes")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local safety = require("tectum.heads.safety")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local view = require("tectum.view")
local head = {}

---@class tectum.Limits
---@field pan { min: number, max: number }
---@field tilt { min: number, max: number }

--- Each is a module in tectum.heads.
head.names = {
  "dynamixel",
  "dynamixel1",
  "feetech",
  "maestro",
  "pelco",
  "ptu",
  "visca",
  "sim",
  "uvc",
}

head.clamp = axes.clamp

local SAFEGUARDS = settings.declare("head", axes.fields())
local UNKNOWN_GEARING = 0.5 -- A table's motors may be of any quality: half way counts as having moved.

--- The safety layer's settings, from a driver's `limits` and `patience`.
---@param driver table
---@return tectum.Safeguards
local function safeguards_of(driver)
  local given = { patience = driver.patience }
  for _, name in ipairs(axes.NAMES) do
    given[name] = type(driver.limits) == "table" and driver.limits[name] or nil
    if type(given[name]) ~= "table" then
      errors.usage("head: a driver needs limits = { pan = { min = , max = }, tilt = { min = , max = } }")
    end
  end
  return SAFEGUARDS:resolve(given)
end

---@param driver table
---@return tectum.Head
local function from_table(driver)
  for _, method in ipairs({ "move", "pose", "settled" }) do
    if type(driver[method]) ~= "function" then
      errors.usage("head: a driver needs the methods move, pose and settled; this one has no %s", method)
    end
  end
  return safety.new(driver, tables.merge(safeguards_of(driver), { share = UNKNOWN_GEARING }))
end

---@param name string
---@param keys table
---@return tectum.Head
local function from_name(name, keys)
  local module, is_sim = require("tectum.heads." .. name), name == "sim"
  local function new()
    local driver = module.new(keys)
    return safety.new(driver, is_sim and tables.merge(safeguards_of(driver), { virtual = true }) or driver.settings)
  end
  return current.open_device({ new = new, schema = module.schema }, keys, is_sim)
end

--- Opens a pan-tilt head, { kind, key = value }, behind its limits and safeguards.
---@param described string|table A name, { name, key = ... }, a driver or a head.
---@return tectum.Head
function head.new(described)
  if type(described) == "table" and described.move then
    return current.use_device(safety.is_head(described) and described or from_table(described))
  end
  return from_name(settings.variant("head", described, head.names))
end

--- What a head reports, checked.
---@param driver tectum.Head
---@return tectum.Pose
function head.pose_of(driver)
  return view.checked_pose(driver:pose(), "the head's pose")
end

return head
