--- T.gaze: a camera, attention, a policy, a head and a learner, joined in one loop.
local attention = require("tectum.attention")
local background = require("tectum.gaze.background")
local base = require("tectum.core.base")
local columns = require("tectum.gaze.columns")
local errors = require("tectum.errors")
local feed = require("tectum.gaze.feed")
local heads = require("tectum.head")
local history = require("tectum.gaze.history")
local live = require("tectum.gaze.live")
local loop = require("tectum.gaze.loop")
local policies = require("tectum.gaze.policies")
local poses = require("tectum.poses")
local results = require("tectum.results")
local saccade = require("tectum.gaze.saccade")
local schedule = require("tectum.gaze.schedule")
local services = require("tectum.services")
local settings = require("tectum.settings")
local settling = require("tectum.gaze.settling")
local setup = require("tectum.gaze.setup")
local tables = require("tectum.tables")
local view = require("tectum.view")
local gaze = {}

local EVENTS = { "frame", "saccade", "winner" }
local IDLE_LIMIT_S = 60
local STILL_PICTURE_S = 5
local POLICY_STREAM = 0x9a2e -- Keeps the policy's random numbers apart from the learner's and the simulator's.
local SLACK_S = 1e-9

gaze.schemas = {
  gaze = setup.schema,
  run = settings.declare("run", {
    saccades = { type = "integer", min = 0, help = "Ends after this many more rows." },
    frames = { type = "integer", min = 0, help = "Ends after this many more frames." },
    seconds = { type = "number", min = 0, help = "Ends after this much more of the camera's time." },
  }),
  wait = settings.declare("wait", {
    timeout = { type = "number", min = 0, help = "Gives up after this many seconds, and returns nil." },
    blind = {
      type = "boolean",
      default = false,
      help = "Suppresses attention meanwhile, so that nothing is inhibited.",
    },
  }),
}

--- The fields after `random` belong to the loop.
---@class tectum.Gaze
---@field camera tectum.Camera
---@field head tectum.Head?
---@field learner tectum.Learner
---@field right_head tectum.Head?
---@field right_learner tectum.Learner?
---@field attention tectum.Attention
---@field policy tectum.Policy|false
---@field settings table
---@field rows table[] Every row so far.
---@field random fun(low: number?, high: number?): number Uniform, from this gaze's seed.
---@field size tectum.Size
---@field feed tectum.Feed
---@field schedule tectum.Schedule
---@field history tectum.History
---@field recorder tectum.Recorder?
---@field log tectum.SaccadeLog?
---@field settling tectum.Settling
---@field poses tectum.Poses
---@field truth tectum.Truth?
---@field handlers table<string, function[]>
---@field done { saccades: integer, frames: integer, seconds: number }
---@field news table<string, any> By event: what happened in this tick, and nobody has waited for yet.
---@field heard table<string, any> The same, but the policy takes nothing from it.
---@field started boolean? Between `start` and `stop`.
---@field lead_s number? Then: how far a virtual clock is ahead of the real one.
---@field latest tectum.SeenFrame?
---@field at_rest tectum.SeenFrame[] Up to two, the latest since the head last moved.
---@field saccade tectum.Saccade? Under way.
---@field last_saccade tectum.Saccade?
---@field thread thread? The policy, where it waits.
---@field in_policy thread? The same, while it runs.
---@field is_over (fun(): any)? Set while the loop runs.
---@field start_s number? On the camera's clock, where `done.seconds` would be 0.
---@field is_resuming boolean?
---@field last_row_s number
---@field blind_until_s number
---@field stopped boolean?
---@field is_held boolean? By the live view: looks wait, and `steer` does nothing.
---@field search tectum.Finding? What the latest search concluded.
local Gaze = {}
Gaze.__index = Gaze

---@param value any
---@return boolean
function gaze.is_gaze(value)
  return getmetatable(value) == Gaze
end

function Gaze:__tostring()
  local state, done = self.started and ", started" or "", self.done
  return ("gaze%s: %d saccades in %s s"):format(state, done.saccades, base.format(done.seconds, 1))
end

--- Joins a camera, attention, a policy, a head and a learner in one loop; by default the rig's, or the simulator's.
---@param options table?
---@return tectum.Gaze
function gaze.new(options)
  local values = setup.resolve(options)
  values.record = history.place_recordings(values.record)
  local g = setmetatable({
    settings = values,
    policy = policies.new(values.policy),
    random = base.generator(values.seed, POLICY_STREAM),
    truth = values.truth and require("tectum.truth").new(values.truth) or nil,
    rows = {},
    handlers = { frame = {}, saccade = {}, winner = {} },
    done = { saccades = 0, frames = 0, seconds = 0 },
    news = {},
    heard = {},
    at_rest = {},
    poses = poses.new(),
    last_row_s = 0,
    blind_until_s = -math.huge,
  }, Gaze)
  g.camera, g.head, g.right_head = setup.devices(values)
  g.feed = feed.new(g.camera)
  local size = g.feed:size()
  g.size = size
  if g.truth then
    g.truth:check_size(size.width, size.height)
  end
  g.learner = setup.learner(values.learner, values.seed, size, g.head)
  g.right_learner = g.right_head and setup.learner(setup.right_learner(values), values.seed + 1, size, g.right_head)
  g.settling = settling.new(size)
  g.attention = attention.with_settings(values, g.learner)
  g.recorder = values.record
      and (values.record.overlay or values.record.video)
      and require("tectum.gaze.recorder").new(values.record, g.camera)
    or nil
  g.schedule = schedule.new(g, values.schedule)
  if values.record and values.record.saccades then
    g.log = require("tectum.saccade_log").create(values.record.saccades, size, g.head)
  end
  g.history = history.new(g)
  services.adopt(g)
  return g
end

--- The time on the camera's clock. A virtual one stands at the frame at hand.
---@nodoc
---@param frame tectum.Frame
---@return number
function Gaze:now(frame)
  return self.camera.live and math.max(base.clock(), frame.time) or frame.time
end

--- The time for a row. A live camera's clock began long ago, so there it is the seconds run so far.
---@nodoc
---@return number
function Gaze:stamp()
  return self.latest and not self.camera.live and self.latest.time or self.done.seconds
end

--- A row for a target chosen in the latest frame.
---@nodoc
---@param target tectum.Winner?
---@return table
function Gaze:new_row(target)
  local frame = assert(self.latest)
  local row = { time = self:stamp(), frame = frame.index }
  if target then
    row.x, row.y, row.channel = target.x, target.y, target.channel
    row.hit = self.truth and self.truth:hit(frame.index, target)
  end
  return row
end

--- The rows from the `first` on; by default all so far.
---@param first integer?
---@return tectum.Results
function Gaze:results(first)
  local rows = {}
  for n = first or 1, #self.rows do
    rows[#rows + 1] = self.rows[n]
  end
  return results.new(rows, columns, { changes = self.history:changes_since((first or 1) - 1) })
end

--- Runs until a limit is reached, the camera ends or `stop` is called. A later run goes on from there.
---@param limits { saccades: integer?, frames: integer?, seconds: number? }?
---@return tectum.Results rows Of this run.
function Gaze:run(limits)
  limits = gaze.schemas.run:resolve(limits)
  if self.camera.still and not next(limits) then
    limits.seconds = STILL_PICTURE_S
  end
  local start = tables.merge(self.done)
  local may_stall = limits.saccades and not limits.frames and not limits.seconds
  self.last_row_s = start.seconds
  local bar, counted = history.progress(limits)
  local ok, problem = pcall(loop.drive, self, function()
    if bar then
      bar:step(self.done[counted] - start[counted])
    end
    if may_stall and self.done.seconds - self.last_row_s > IDLE_LIMIT_S then
      local template = "the run is incomplete: no saccade for %s s, after %s of %s; check the policy and the view"
      errors.incomplete(template, IDLE_LIMIT_S, self.done.saccades - start.saccades, limits.saccades)
    end
    for unit, limit in pairs(limits) do
      if self.done[unit] - start[unit] + SLACK_S >= limit then
        return true
      end
    end
  end, true)
  if bar then
    bar:erase()
  end
  if not ok then
    error(problem, 0)
  end
  self:finish_recording()
  return self:results(start.saccades + 1)
end

--- Completes the videos. `run` does so by itself; `look` and `wait` leave them open for more.
function Gaze:finish_recording()
  if self.recorder then
    self.recorder:close(false)
  end
end

--- Runs the loop in real time until `stop`, and returns at once. The loop goes on while the prompt is idle, and
--- while `wait` or `look` is waiting.
---@return tectum.Gaze self
function Gaze:start()
  self.lead_s = nil
  background.start(self)
  return self
end

--- Ends the run after this frame, and stops the head where it is.
function Gaze:stop()
  local was_started = self.started
  self.stopped, self.started = true, nil
  for _, head in ipairs({ self.head, self.right_head }) do
    if head.stop then
      head:stop()
    end
  end
  if was_started and not self.is_over then
    self:finish_recording()
  end
end

--- Lets frames pass until `is_done`. A policy yields to the loop; a script runs the loop itself.
---@private
---@param is_done fun(): any
---@param with_policy boolean?
function Gaze:pass_frames(is_done, with_policy)
  if not self.in_policy then
    loop.drive(self, is_done, with_policy or false)
  elseif coroutine.running() ~= self.in_policy then
    errors.usage("gaze: look and wait cannot be called from a coroutine that the policy started")
  end
  while self.in_policy and not is_done() do
    coroutine.yield()
  end
end

--- Waits for a number of seconds, or for the next "winner", "frame" or "saccade", which it returns.
---@param what number|string
---@param options { timeout: number?, blind: boolean? }?
---@return any
function Gaze:wait(what, options)
  options = gaze.schemas.wait:resolve(options)
  local timeout = options.timeout or math.huge
  if settings.is_finite(what) and what >= 0 then
    timeout = math.min(timeout, what --[[@as number]])
  elseif not tables.find(EVENTS, what) then
    errors.unknown("wait", "event", what, EVENTS)
  elseif options.blind then
    errors.usage("wait: blind goes with a number of seconds, not with '%s'", what)
  end
  local deadline = self.done.seconds + timeout - SLACK_S
  if options.blind and timeout > 0 then
    self.blind_until_s = deadline
  end
  if what ~= "winner" then -- A winner of this very frame is still good; a frame or a row is past.
    self.news[what] = nil
  end
  local beside_policy = self.started and not self.in_policy
  local inbox = beside_policy and "heard" or "news"
  if beside_policy then
    self.heard = {}
  end
  self:pass_frames(function()
    return self[inbox][what] or self.done.seconds >= deadline
  end, beside_policy)
  local value = self[inbox][what]
  self[inbox][what] = nil
  return value
end

--- The pose that the learner would choose for a point of the latest frame, not clipped to the limits.
---@param point tectum.Point
---@return tectum.Pose
function Gaze:aim(point)
  if type(point) ~= "table" then
    errors.usage("aim takes a point { x = , y = }, not %s", errors.describe(point))
  end
  local pose = self.head and heads.pose_of(self.head) or { pan = 0, tilt = 0 }
  return view.checked_pose(self.learner:aim({ x = point.x, y = point.y }, pose), "the learner's aim")
end

--- Starts a saccade, unless the head has yet to come to rest.
---@nodoc
---@param target tectum.Point|tectum.Pose
---@return tectum.Saccade?
function Gaze:start_look(target)
  if not self.saccade and self.at_rest[2] then
    local started = saccade.start(self, target --[[@as tectum.Winner]], self.at_rest)
    self.saccade, self.last_saccade, self.news.winner = started, started, nil
    return started
  end
end

--- Turns the head to a point of the latest frame, or to a pose. Returns the row once a settled frame is in.
---@param target tectum.Point|tectum.Pose
---@return table? row Nil if the camera ended first.
function Gaze:look(target)
  if not self.head then
    errors.usage("look: this gaze has no head; give it one, such as head = 'sim'")
  elseif type(target) ~= "table" then
    errors.usage("look takes a point { x = , y = } or a pose { pan = , tilt = }, not %s", errors.describe(target))
  elseif (target.x or target.y) and not view.is_near(self.size, target) then
    local x, y = errors.describe(target.x), errors.describe(target.y)
    errors.usage("look: x = %s, y = %s is not a point of the %sx%s image", x, y, self.size.width, self.size.height)
  end
  local started, pose, last = nil, self.latest and self.latest.pose, self.last_saccade
  self:pass_frames(function()
    local run_is_ending = self.in_policy and not self.started and self.is_over() -- The head stays put till the next.
    if not started and not self.is_held and not run_is_ending then
      local is_stale = target.x and pose and last ~= self.last_saccade -- Someone else has looked meanwhile.
      started = self:start_look(is_stale and self.learner:aim({ x = target.x, y = target.y }, assert(pose)) or target)
    end
    return started and started.row.n
  end)
  return started and started.row.n and started.row
end

--- Sends the head toward a pose, within its limits, and returns at once. Attention goes on and nothing is learned:
--- it is for small moves, frame by frame.
---@param pose tectum.Pose
function Gaze:steer(pose)
  if not self.head then
    errors.usage("steer: this gaze has no head; give it one, such as head = 'sim'")
  elseif not self.saccade and not self.is_held then
    saccade.steer(self, view.checked_pose(pose, "steer"))
    self.at_rest, self.poses.moved_s = {}, self.latest and self.latest.time or self.poses.moved_s
  end
end

--- Calls `handler` with every "frame", "winner" or "saccade" (its row, to which it may add columns).
---@param event string
---@param handler fun(value: any)
---@return tectum.Gaze self
function Gaze:on(event, handler)
  if not self.handlers[event] then
    errors.unknown("on", "event", event, EVENTS)
  elseif type(handler) ~= "function" then
    errors.usage("on: the handler must be a function, not %s", errors.describe(handler))
  end
  table.insert(self.handlers[event], handler)
  return self
end

--- Changes live settings: all of them, or none if one is refused.
---@param changes table<string, any> Such as { prism = "flip_y", ["learner.alpha"] = 0.5 }.
---@param is_ramp boolean? They are one step of a schedule's ramp.
---@return tectum.Gaze self
function Gaze:set(changes, is_ramp)
  if type(changes) ~= "table" then
    errors.usage("set takes a table such as { prism = 'flip_y' }, not %s", errors.describe(changes))
  end
  changes = live.flatten(changes)
  local keys = tables.keys(changes)
  for _, key in ipairs(keys) do
    live.check(self, key, changes[key])
  end
  for _, key in ipairs(keys) do
    live.set(self, key, changes[key])
    self.history:add_change(self, key, changes[key], is_ramp)
    if key == "policy" then
      self.policy, self.thread = policies.new(changes.policy), nil
    end
  end
  return self
end

--- A setting's value, by its dotted name.
---@param name string
---@return any
function Gaze:get(name)
  if type(name) ~= "string" then
    errors.usage("get takes a setting's name, not %s", errors.describe(name))
  end
  return live.get(self, name)
end

--- The latest frame, through the prism; nil before the first.
---@return tectum.SeenFrame?
function Gaze:frame()
  return self.latest
end

--- As `map` of T.attention.
---@param name string?
---@return tectum.Map
function Gaze:map(name)
  return self.attention:map(name)
end

--- As `find` of T.attention.
---@param least number?
---@return tectum.Sighting?
function Gaze:find(least)
  return self.attention:find(least)
end

--- The counts so far: frames, seconds, saccades, how many were learned from, and `reasons` why others were not;
--- the camera's `latency` as it was seen, and the `learner`'s report.
---@return table
function Gaze:status()
  local status = tables.merge(self.done, { learned = 0, reasons = {}, pose = self.head and self.head:pose() })
  status.latency = self.settling:usual_delay() and self.latest.lag
  status.search = self.search
  status.learner = self.learner.name == "geometric" and self.learner:report() or nil
  for _, row in ipairs(self.rows) do
    if row.learned then
      status.learned = status.learned + 1
    elseif row.reason then
      status.reasons[row.reason] = (status.reasons[row.reason] or 0) + 1
    end
  end
  return status
end

return gaze
