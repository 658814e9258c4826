--- The built-in gaze policies. Each is straight-line code that makes one look, and is entered again for the next.
local heads = require("tectum.head")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local view = require("tectum.view")
local policies = {}

---@type table<string, tectum.Setting>
local CHOOSING = {
  patience = {
    type = "number",
    min = 0,
    max = 50,
    default = 1.5,
    live = true,
    help = "How long to wait for a winner worth a look before looking around, seconds.",
  },
  nearest = {
    type = "number",
    min = 0,
    max = 1,
    default = 0.06,
    live = true,
    help = "Winners nearer the fovea than this share of the image's width are already being looked at.",
  },
}

---@param default number
---@param origin "paper"?
---@return tectum.Setting
local function dwell(default, origin)
  local help = "How long to stay on a target, with vision suppressed, seconds."
  return { type = "number", min = 0, max = 50, default = default, origin = origin, live = true, help = help }
end

--- The next winner that is away from the fovea and within the head's reach; nil when patience runs out.
---@param g tectum.Gaze
---@param values table
---@return tectum.Winner?
local function choose(g, values)
  local deadline = g:frame().time + values.patience
  repeat
    local winner = g:wait("winner", { timeout = math.max(0, deadline - g:frame().time) })
    local image = g:frame().image
    if winner and view.distance(winner, view.fovea(image)) > values.nearest * image.width then
      local pose = g:aim(winner)
      if view.turn(pose, heads.clamp(g.head.limits, pose)) == 0 then
        return winner
      end
    end
  until not winner
end

--- A random pose within a sixth of each axis' range, so that the two views still overlap.
---@param g tectum.Gaze
---@return tectum.Pose
local function somewhere_near(g)
  local pose = heads.clamp(g.head.limits, g.head:pose())
  for _, axis in ipairs({ "pan", "tilt" }) do
    local range = g.head.limits[axis]
    local reach = (range.max - range.min) / 6
    pose[axis] = g.random(math.max(range.min, pose[axis] - reach), math.min(range.max, pose[axis] + reach))
  end
  return pose
end

---@class tectum.PolicyKind
---@field fields table<string, tectum.Setting>
---@field run fun(g: tectum.Gaze, values: table, memory: table)

---@type table<string, tectum.PolicyKind>
local POLICIES = {
  -- Looks at each winner in turn, and looks around when there is none.
  salient = {
    fields = tables.merge(CHOOSING, { dwell = dwell(0) }),
    run = function(g, values)
      g:look(choose(g, values) or somewhere_near(g))
      g:wait(values.dwell, { blind = true })
    end,
  },
  -- Ude et al., section 2.2: looks at the winner, waits, and returns to where it started.
  glance = {
    fields = tables.merge(CHOOSING, { dwell = dwell(0.5, "paper") }),
    run = function(g, values, memory)
      memory.home = memory.home or g.head:pose()
      local winner = choose(g, values)
      if winner then
        g:look(winner)
        g:wait(values.dwell, { blind = true })
        g:look(memory.home)
      end
    end,
  },
}

policies.names = tables.keys(POLICIES)
policies.schemas = {} ---@type table<string, tectum.Schema>
for name, policy in pairs(POLICIES) do
  policies.schemas[name] = settings.declare("policy " .. name, policy.fields)
end

---@class tectum.Policy
---@field run fun(g: tectum.Gaze)
---@field name string?
---@field schema tectum.Schema?
---@field settings table?
---@field set fun(self: tectum.Policy, key: string, value: any)?

---@param described string|table|function|false
---@return tectum.Policy|false
function policies.new(described)
  if not described then
    return false
  elseif type(described) == "function" then
    return { run = described }
  end
  local name, keys = settings.variant("policy", described, policies.names, "salient")
  local values, memory = policies.schemas[name]:resolve(keys), {}
  return {
    name = name,
    schema = policies.schemas[name],
    settings = values,
    set = function(self, key, value)
      values[key] = self.schema:check_live(key, value)
    end,
    run = function(g)
      if g.head then -- Without one, the winners themselves are the shifts of attention.
        POLICIES[name].run(g, values, memory)
      end
    end,
  }
end

return policies
