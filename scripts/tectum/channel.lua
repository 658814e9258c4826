--- The channels of attention: the built-in ones, and those that T.channel adds.
local errors = require("tectum.errors")
local is_map = require("tectum.map").is_map
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local channel = {}

local MAX_OWN = 8
local LARGEST_VALUE = 1e12 -- Squares must fit in a float.
local RESERVED = { saliency = true, inhibition = true, topdown = true }

channel.built_in = { "intensity", "color", "orientation", "motion", "disparity", "surround" }

channel.schema = settings.declare("channel", {
  dead_zone = { type = "number", min = 0, max = 1e9, default = 0.01, help = "Differences up to this are noise." },
  floor = { type = "number", min = 1e-9, max = 1e9, default = 0.05, help = "Differences up to this count as faint." },
})

---@class tectum.Channel
---@field name string
---@field dead_zone number
---@field floor number
---@field private compute fun(frame: tectum.Frame, previous: tectum.Frame?): tectum.Map?
local Channel = {}
Channel.__index = Channel

function Channel:__tostring()
  return self.name
end

local own = {} ---@type table<string, tectum.Channel>

--- The declarations of `weights`: one for every channel so far.
---@type table<string, tectum.Setting>
channel.weights = {}

---@param name string
local function declare_weight(name)
  channel.weights[name] = { type = "number", min = 0, max = 1e9, default = 1, help = "The weight of " .. name .. "." }
end

for _, name in ipairs(channel.built_in) do
  declare_weight(name)
end

--- A feature written in Lua. List it, or its name, in `channels`.
---@param name string
---@param compute fun(frame: tectum.Frame, previous: tectum.Frame?): tectum.Map? A map of the image's size.
---@param options { dead_zone: number?, floor: number? }? In the map's units; the defaults suit 0..1.
---@return tectum.Channel
function channel.new(name, compute, options)
  if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") then
    errors.usage("channel: the name must be a word such as 'flicker', not %s", errors.describe(name))
  elseif RESERVED[name] or tables.find(channel.built_in, name) then
    errors.usage("channel: the name '%s' is taken by a built-in map; choose another", name)
  elseif type(compute) ~= "function" then
    errors.usage(
      "channel '%s' needs a function(frame, previous) that returns a map, not %s",
      name,
      errors.describe(compute)
    )
  end
  own[name] = setmetatable(tables.merge(channel.schema:resolve(options), { name = name, compute = compute }), Channel)
  declare_weight(name)
  return own[name]
end

--- The feature of a frame, checked. With no previous frame there may be none.
---@param frame tectum.Frame
---@param previous tectum.Frame?
---@return tectum.Map?
function Channel:feature(frame, previous)
  local map, image = self.compute(frame, previous), frame.image
  local problem
  if map == nil and not previous then
    return nil
  elseif not (map and is_map(map)) then
    problem = errors.describe(map) .. ", not a map"
  elseif map.width ~= image.width or map.height ~= image.height then
    problem = ("a %dx%d map for a %dx%d image; resize it"):format(map.width, map.height, image.width, image.height)
  else
    local lowest, highest = map:range()
    local is_sound = settings.is_finite(map:sum()) and math.max(highest, -lowest) <= LARGEST_VALUE
    problem = not is_sound and "a map with NaN, infinity or a value past 1e12; look for a division by 0" or nil
  end
  if problem then
    errors.usage("channel '%s', frame %s: the function returned %s", self.name, frame.index, problem)
  end
  return map
end

--- Checks the setting `channels`. Built-in channels stay names; the others become their objects.
---@param list any[]
---@param owner string
---@return (string|tectum.Channel)[]
function channel.check_list(list, owner)
  if #list == 0 or #tables.keys(list) > 0 then
    errors.usage('%s must be a list of channels, such as { "color", "motion" }', owner)
  end
  local checked, seen, own_count = {}, {}, 0
  for position, entry in ipairs(list) do
    local found = getmetatable(entry) == Channel and entry
      or own[entry]
      or tables.find(channel.built_in, entry) and entry
    if not found then
      errors.unknown(owner, "channel", entry, tables.keys(channel.weights))
    elseif seen[tostring(found)] then
      errors.usage("%s lists %s twice", owner, found)
    end
    checked[position], seen[tostring(found)] = found, true
    own_count = own_count + (type(found) == "table" and 1 or 0)
  end
  if own_count > MAX_OWN then
    errors.usage("%s has %s channels written in Lua; the limit is %s", owner, own_count, MAX_OWN)
  end
  return checked
end

return channel
