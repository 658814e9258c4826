--- The built-in gaze policies. Each is straight-line code that makes one look, and is entered again for the next.
local heads = require("tectum.head")
local patch = require("tectum.gaze.patch")
local pursuit = require("tectum.gaze.pursuit")
local search = require("tectum.gaze.search")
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

---@type tectum.Setting
local CORRECT = {
  type = "number",
  min = 0,
  default = false,
  off = true,
  live = true,
  help = "A target that lands more than this many px from the fovea gets a second, corrective saccade.",
}

local CORRECTION_REACH = 0.25 -- Of the image's width.
local UNMATCHED = { first = 2, last = 4, again = 20 } -- After so many unmatched saccades, a short look is tried.
local COUNTS_AS = { ["no match"] = 1, motion = 0.5, surprise = 0 } -- A long lens shows the head's ringing as motion.
local SHORT_LOOK = 0.12 -- Of the image's width, by the learner's map: two views overlap with a lens 5 times as long.

---@param default number
---@param origin "paper"?
---@return tectum.Setting
local function dwell(default, origin)
  local help = "How long to stay on a target, with vision suppressed, seconds."
  return { type = "number", min = 0, max = 50, default = default, origin = origin, live = true, help = help }
end

--- Whether the head can turn to a point. An axis that cannot move, as on a head that only pans, rules nothing out.
---@param g tectum.Gaze
---@param point tectum.Point
---@return boolean
local function is_in_reach(g, point)
  for axis, degrees in pairs(g:aim(point)) do
    local range = g.head.limits[axis]
    if range.min < range.max and (degrees < range.min or degrees > range.max) then
      return false
    end
  end
  return true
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
    if
      winner
      and view.distance(winner, view.fovea(image)) > values.nearest * image.width
      and is_in_reach(g, winner)
    then
      return winner
    end
  until not winner
end

--- A random pose within a sixth of each axis' range, so that the two views still overlap. It lies in a region that
--- the prior favors, or on the way there.
---@param g tectum.Gaze
---@return tectum.Pose
local function somewhere_near(g)
  local pose, prior = heads.clamp(g.head.limits, g.head:pose()), g.settings.prior
  local region = type(prior) == "table" and prior.inside > prior.outside and prior or g.head.limits
  for _, axis in ipairs({ "pan", "tilt" }) do
    local range = g.head.limits[axis]
    local reach = (range.max - range.min) / 6
    local function nearby(degrees)
      return math.max(range.min, pose[axis] - reach, math.min(range.max, pose[axis] + reach, degrees))
    end
    pose[axis] = g.random(nearby(region[axis].min or range.min), nearby(region[axis].max or range.max))
  end
  return pose
end

--- A short look in a random direction, if a geometric learner's saccades have stopped matching: behind a much longer
--- lens they overshoot so far that the two views have nothing in common. If short ones fail too, it is not the lens.
---@param g tectum.Gaze
---@param memory { unmatched: number? } Counts them since the last ordinary saccade.
---@return tectum.Pose?
local function short_look(g, memory)
  local reason, count = g.rows[1] and g.rows[#g.rows].reason, memory.unmatched or 0
  memory.unmatched = COUNTS_AS[reason] and (count + COUNTS_AS[reason]) % UNMATCHED.again or 0
  local is_due = memory.unmatched >= UNMATCHED.first and memory.unmatched <= UNMATCHED.last
  if is_due and g.settings.learn and g.learner.name == "geometric" and g.learner:report().calibrated then
    local fovea, length, angle = view.fovea(g.size), SHORT_LOOK * g.size.width, g.random(0, 2 * math.pi)
    return g:aim { x = fovea.x + length * math.cos(angle), y = fovea.y + length * math.sin(angle) }
  end
end

--- Looks at a target, corrects the landing if that is asked for, and dwells.
---@param g tectum.Gaze
---@param target any A point or a pose.
---@param values table
local function visit(g, target, values)
  local thing = values.correct and target.x and patch.around(g:frame().image, target)
  g:look(target)
  if thing then
    local image = g:frame().image
    local landed = thing:find(image, view.fovea(image), CORRECTION_REACH * image.width)
    if landed and view.distance(landed, view.fovea(image)) > values.correct then
      g:look { x = landed.x, y = landed.y, channel = "correction" }
    end
  end
  g:wait(values.dwell, { blind = true })
end

---@class tectum.PolicyKind
---@field fields table<string, tectum.Setting>
---@field run fun(g: tectum.Gaze, values: table, memory: table)

---@type table<string, tectum.PolicyKind>
local POLICIES = {
  -- Looks at each winner in turn, and looks around when there is none.
  salient = {
    fields = tables.merge(CHOOSING, { dwell = dwell(0), correct = CORRECT }),
    run = function(g, values, memory)
      visit(g, short_look(g, memory) or choose(g, values) or somewhere_near(g), values)
    end,
  },
  -- Ude et al., section 2.2: looks at the winner, waits, and returns to where it started.
  glance = {
    fields = tables.merge(CHOOSING, { dwell = dwell(0.5, "paper"), correct = CORRECT }),
    run = function(g, values, memory)
      memory.home = memory.home or tables.merge(g.head:pose(), { right = g.right_head and g.right_head:pose() })
      local winner = choose(g, values)
      if winner then
        visit(g, winner, values)
        g:look(memory.home)
      end
    end,
  },
  -- Follows what moves. Pursuit needs a true aim, so a learner that says it has none first gets saccades.
  pursue = {
    fields = CHOOSING,
    run = function(g, values)
      if g.learner.name == "geometric" and not g.learner:report().calibrated then
        return g:look(choose(g, values) or somewhere_near(g))
      end
      local mover = pursuit.await_mover(g, values.patience)
      if mover then
        pursuit.follow(g, mover, values.patience)
      else
        g:look(somewhere_near(g))
      end
    end,
  },
  search = search,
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
