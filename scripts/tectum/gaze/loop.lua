--- One tick of the gaze loop: camera, attention, policy, head, learner. Files, the simulator and robots differ
--- only in the drivers.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local heads = require("tectum.head")
local prism = require("tectum.gaze.prism")
local services = require("tectum.services")
local view = require("tectum.view")
local loop = {}

loop.STALE_AFTER_S = 0.25

---@param g tectum.Gaze
---@param event string
---@param value any
local function emit(g, event, value)
  g.news[event], g.heard[event] = value, value
  for _, handler in ipairs(g.handlers[event]) do
    handler(value)
  end
end

---@param g tectum.Gaze
---@param row table
local function add_row(g, row)
  row.n, row.touched = #g.rows + 1, g.history.is_touched
  g.rows[row.n], g.done.saccades, g.last_row_s = row, row.n, g.done.seconds
  emit(g, "saccade", row)
end

---@param g tectum.Gaze
---@param frame tectum.SeenFrame
local function add_pose(g, frame)
  if g.head.clock and not g.camera.mount then -- A simulated head keeps the time of the camera it is not holding.
    g.head.clock.now = math.max(g.head.clock.now, g.done.seconds)
  end
  g.poses:add(g:now(frame), heads.pose_of(g.head), g.head:settled())
  -- The first frame to show a move comes up to one period after the latency.
  frame.lag = math.max(0, (g.settling:usual_delay() or 0) - 1 / (g.camera.fps or 30))
  frame.pose = g.poses:at(frame.time - frame.lag)
end

--- The next frame, as the loop sees it.
---@param g tectum.Gaze
---@return tectum.SeenFrame?
local function take_frame(g)
  local frame = g.feed:next()
  if not frame then
    return nil
  end
  g.start_s = g.start_s or frame.time
  if g.is_resuming and g.latest then -- The loop's seconds stand still while it does not run.
    g.start_s = math.max(g.start_s, frame.time - g.done.seconds - 1 / (g.camera.fps or 30))
  end
  g.done.seconds, g.is_resuming = frame.time - g.start_s, false
  g.schedule:update(g, g.done)
  prism.apply(g.settings.prism, frame)
  if g.head then
    add_pose(g, frame)
  end
  if g.latest and g.latest.prism ~= frame.prism then
    g.attention:reset()
    g.at_rest = {}
  end
  g.latest = frame
  return frame
end

--- Vision is suppressed until the saccade is over.
---@param g tectum.Gaze
---@param frame tectum.SeenFrame
local function follow_saccade(g, frame)
  local saccade = assert(g.saccade)
  if saccade:follow(g, frame) then
    g.saccade, g.at_rest, g.poses.moved_s = nil, saccade.after, -math.huge
    frame.pose = heads.pose_of(g.head)
    g.attention:reset()
    add_row(g, saccade:finish(g))
  end
end

---@param g tectum.Gaze
---@param frame tectum.SeenFrame
local function attend(g, frame)
  -- Eyes that do not look the same way are no rectified pair.
  local is_rectified = not g.right_head or view.turn(frame.pose, heads.pose_of(g.right_head)) < 0.1
  local right = is_rectified and frame.right or nil
  local winner = g.attention:step {
    image = frame.image,
    right = right,
    time = frame.time,
    index = frame.index,
    pose = frame.pose,
    source = frame.source,
    flipped = frame.flipped,
  }
  if winner then
    emit(g, "winner", winner)
    if not g.head then
      add_row(g, g:new_row(winner))
    end
  end
end

--- Resumes the policy, or enters it anew: once a frame.
---@param g tectum.Gaze
local function run_policy(g)
  local thread = g.thread or coroutine.create(g.policy.run)
  g.thread, g.in_policy = thread, thread
  local ok, problem = coroutine.resume(thread, g)
  g.in_policy = nil
  if coroutine.status(thread) == "dead" and g.thread == thread then
    g.thread = nil
  end
  if not ok then
    error(problem, 0)
  end
end

---@param g tectum.Gaze
---@param with_policy boolean
---@return boolean
local function tick(g, with_policy)
  local frame = take_frame(g)
  if not frame then
    g.started = nil
    return false
  end
  g.news = {}
  if g.saccade then
    follow_saccade(g, frame)
  elseif frame.time - g.poses.moved_s <= g.settling:safe_delay() then -- Steered, or moved by someone else.
    g.at_rest = {}
  else
    g.at_rest = { g.at_rest[#g.at_rest] or frame, g.at_rest[1] and frame }
  end
  local attends = not g.saccade and g.done.seconds > g.blind_until_s
  if attends then
    attend(g, frame)
  end
  g.done.frames = g.done.frames + 1
  emit(g, "frame", frame)
  if with_policy and g.policy then
    run_policy(g)
  end
  g.history:add_rows(g.rows)
  if g.recorder then
    g.recorder:add(g, frame, attends)
  end
  return true
end

--- Between two ticks the loop is free, so a service may look and wait as a script does.
---@param g tectum.Gaze
local function serve(g)
  local is_over, stopped = g.is_over, g.stopped
  g.is_over = nil
  services.poll(g)
  g.is_over, g.stopped = is_over, stopped or g.stopped
end

--- Whether a started gaze may take its next frame. A camera with a virtual clock is held to the real one.
---@param g tectum.Gaze
---@return boolean
function loop.is_due(g)
  local camera = g.camera --[[@as any]]
  if camera.live then
    return not camera.ready or camera:ready()
  end
  local lead_s = g.done.seconds - base.clock()
  if not g.lead_s or g.lead_s - lead_s > loop.STALE_AFTER_S then
    g.lead_s = lead_s -- It has fallen behind, and does not race to make that up.
  end
  return lead_s <= g.lead_s
end

--- Forgets what a live camera showed before a pause, since the world went on meanwhile.
---@param g tectum.Gaze
function loop.catch_up(g)
  if g.camera.live and g.latest and g:now(g.latest) - g.latest.time > loop.STALE_AFTER_S then
    g.is_resuming, g.at_rest = true, {}
    g.attention:reset()
  end
end

--- Calls `ticks` with the loop marked as running. On an error the head is stopped and recordings are kept.
---@param g tectum.Gaze
---@param is_over fun(): any
---@param ticks fun()
local function guarded(g, is_over, ticks)
  if g.is_over then
    errors.usage("gaze: the loop is already running; only the policy may look or wait, not an event handler")
  elseif g.recorder then
    g.recorder:open()
  end
  g.stopped, g.is_over = false, function()
    return g.stopped or is_over()
  end
  local ok, problem = pcall(ticks)
  g.is_over = nil
  if not ok then
    pcall(g.stop, g) -- The first error is the one to report.
    pcall(g.history.add_rows, g.history, g.rows)
    if g.recorder then
      g.recorder:close(true)
    end
    error(problem, 0)
  end
end

--- One tick of a started gaze.
---@param g tectum.Gaze
function loop.step(g)
  guarded(g, function() end, function()
    tick(g, true)
  end)
end

--- Ticks until `is_over` says so or the camera ends.
---@param g tectum.Gaze
---@param is_over fun(): any
---@param with_policy boolean
function loop.drive(g, is_over, with_policy)
  guarded(g, is_over, function()
    loop.catch_up(g)
    if with_policy and g.thread and not g.started then -- It may have put off a look because the last run was ending.
      run_policy(g)
    end
    while not g.is_over() do
      if g.started and not g.camera.live and not loop.is_due(g) then
        require("luv").sleep(1)
      elseif not tick(g, with_policy) then
        break
      end
      if services.any() then
        serve(g)
      end
    end
  end)
end

return loop
