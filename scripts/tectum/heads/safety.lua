--- The safety layer: what a script holds in place of any head's driver.
local axes = require("tectum.heads.axes")
local base = require("tectum.core.base")
local core = require("tectum.core.head")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local progress = require("tectum.heads.progress")
local settings = require("tectum.settings")
local view = require("tectum.view")
local safety = {}

local POLL_MS = 2

--- Speaks in its motors' degrees.
---@class tectum.Driver
---@field move fun(self: tectum.Driver, pose: tectum.Pose, speed: tectum.Pose)
---@field pose fun(self: tectum.Driver): tectum.Pose, number?
---@field settled fun(self: tectum.Driver): boolean
---@field stop fun(self: tectum.Driver)?
---@field close fun(self: tectum.Driver)?
---@field name string? Starts the messages about it.
---@field [string] any

---@class tectum.Safeguards
---@field pan tectum.Axis
---@field tilt tectum.Axis
---@field patience number
---@field share number? Of a move's length, by which it may miss.
---@field virtual boolean? The simulator, which cannot fail, and has no real motors to stop.

---@class tectum.HeadState
---@field pose tectum.Pose? The latest that was read.
---@field time number? When the driver measured it.
---@field move tectum.Progress?
---@field resting boolean? The move is over.
---@field closed boolean?

--- Whatever else the driver has, such as the simulator's `true_pose`, is there too.
---@class tectum.Head
---@field limits tectum.Limits
---@field driver tectum.Driver
---@field package guards tectum.Safeguards
---@field package state tectum.HeadState
---@field [string] any
local Head = {}

--- The heads that have been moved, and not seen to settle.
---@type table<tectum.Head, true>
local moving = {}

--- As far as it can be reached: the error that led here is the one to report.
---@param head tectum.Head
local function stop_if_moving(head)
  if moving[head] then
    pcall(head.stop, head)
  end
end

--- Stops every head that is on the move.
function safety.stop_all()
  for head in pairs(moving) do
    stop_if_moving(head)
  end
end

--- Lets heads move again after a signal has stopped them.
function safety.resume()
  safety.stop_all()
  core.resume()
end

current.stop_heads = safety.stop_all
core.at_exit(safety.stop_all)

local META = {}

function META.__index(head, key)
  local driver, value = head.driver, Head[key]
  if value ~= nil or type(driver[key]) ~= "function" then
    return value or driver[key]
  end
  return function(self, ...)
    return driver[key](self == head and driver or self, ...)
  end
end

function META.__newindex(head, key, value)
  if Head[key] then
    rawset(head, key, value)
  else
    head.driver[key] = value
  end
end

--- A value that calls `action` when it is collected.
---@param action function
---@return any
local function finalizer(action)
  local newproxy = rawget(_G, "newproxy") -- LuaJIT finalizes no tables.
  local value = newproxy and newproxy(true) or setmetatable({}, { __gc = action })
  getmetatable(value).__gc = action
  return value
end

---@param driver tectum.Driver
---@param guards tectum.Safeguards
---@return tectum.Head
function safety.new(driver, guards)
  local limits = {} -- A copy: changing it frees nothing.
  for _, name in ipairs(axes.NAMES) do
    limits[name] = { min = guards[name].min, max = guards[name].max }
  end
  local head = { driver = driver, guards = guards, limits = limits, state = {} }
  -- A closing interpreter finalizes the newest values first, so this stops the head while its port is still open.
  head.finalizer = not guards.virtual and finalizer(function()
    stop_if_moving(head)
  end)
  return setmetatable(head, META)
end

---@param value any
---@return boolean
function safety.is_head(value)
  return getmetatable(value) == META
end

---@param self tectum.Head
---@param problem any
local function abort(self, problem)
  stop_if_moving(self)
  error(problem, 0)
end

--- Calls the driver. If it raises while the head is on the move, the head is stopped.
---@param self tectum.Head
---@param method string
---@param ... any
---@return any, any
local function ask(self, method, ...)
  if self.state.closed then
    errors.usage("%s: this head is closed", method)
  end
  local driver = self.driver
  local ok, first, second = pcall(driver[method], driver, ...)
  if not ok then
    abort(self, first)
  end
  return first, second
end

---@param self tectum.Head
---@param kind tectum.ErrorKind
---@param cause string
---@param message string
local function fail(self, kind, cause, message)
  local err = errors.new(kind, (type(self.driver.name) == "string" and self.driver.name or "head") .. ": " .. message)
  err.cause, err.incomplete = cause, true
  abort(self, err)
end

--- Where the head is, by its own sensors.
---@return tectum.Pose
function Head:pose()
  local raw, time = ask(self, "pose")
  if not (type(raw) == "table" and settings.is_finite(raw.pan) and settings.is_finite(raw.tilt)) then
    fail(self, "device", "garbled", "the driver's pose is not { pan = , tilt = } in finite numbers of degrees")
  end
  local pan, tilt = axes.from_motor(self.guards.pan, raw.pan), axes.from_motor(self.guards.tilt, raw.tilt)
  self.state.pose, self.state.time = { pan = pan, tilt = tilt }, time
  return { pan = pan, tilt = tilt }
end

--- When the latest `pose` was measured, on T.clock's clock; nil if the driver does not say.
---@return number?
function Head:pose_time()
  return self.state.time
end

---@param self tectum.Head
local function check_may_move(self)
  if not core.may_move() then
    fail(self, "timeout", "interrupted", "interrupted by a signal; call head:resume() to move it again")
  end
end

---@param self tectum.Head
---@param target tectum.Pose
local function send(self, target)
  local guards = self.guards
  local raw = { pan = axes.to_motor(guards.pan, target.pan), tilt = axes.to_motor(guards.tilt, target.tilt) }
  ask(self, "move", raw, axes.motor_speed(guards))
end

--- Sets off toward a pose, and returns at once.
---@param pose tectum.Pose
---@return tectum.Pose target The pose, or the nearest one within the limits.
---@return boolean clamped
function Head:move(pose)
  local guards, state, wanted = self.guards, self.state, view.checked_pose(pose, "move")
  local target = axes.clamp(guards, axes.clamp(self.limits, wanted))
  if not (guards.virtual or state.closed) then
    check_may_move(self)
    state.move = progress.new(state.pose or self:pose(), axes.clamp(guards, target), state.move)
    state.resting, moving[self] = false, true
  end
  send(self, target)
  if not guards.virtual then
    check_may_move(self) -- A signal may have come while the driver was sending.
  end
  return target, target.pan ~= wanted.pan or target.tilt ~= wanted.tilt
end

--- Raises if the head has been getting nowhere for too long.
---@param self tectum.Head
---@param pose tectum.Pose
---@param lagging string?
---@param still boolean
local function check_progress(self, pose, lagging, still)
  local guards, move = self.guards, assert(self.state.move)
  local travel_s = move.target and view.turn(move.from, move.target) / math.min(guards.pan.speed, guards.tilt.speed)
  local allowed_s = guards.patience + (not lagging and travel_s or 0) -- Some drivers report the target at once.
  if move:stalled(pose, base.clock(), guards.patience / 4) <= allowed_s then
    return
  elseif lagging then
    local text = "stuck: %s was sent to %s degrees but %s at %s; check for an obstacle, the power and the torque"
    local target, angle = base.format(move.target[lagging], 1), base.format(pose[lagging], 1)
    fail(self, "device", "stuck", text:format(lagging, target, still and "rests" or "stays", angle))
  end
  local text = "it has not settled after %s s; check its load and its servos' gains, or raise `patience`"
  fail(self, "timeout", "restless", text:format(base.format(allowed_s, 1)))
end

--- Whether the head is at rest where it was sent.
---@return boolean
function Head:settled()
  if moving[self] and not core.may_move() then -- A signal has cut the move short.
    fail(self, "timeout", "interrupted", "interrupted by a signal")
  end
  local state, still = self.state, ask(self, "settled") and true or false
  if self.guards.virtual or still and state.resting then
    return still
  end
  local pose = self:pose()
  if state.resting or not state.move then -- Something else has moved it.
    state.move, state.resting = progress.new(pose), false
  end
  local lagging = state.move:lagging(pose, self.guards, self.guards.share or 0)
  if still and not lagging then
    state.resting, moving[self] = true, nil
    return true
  end
  check_progress(self, pose, lagging, still)
  return false
end

--- Returns once the head has settled.
function Head:wait()
  if self.driver.wait and self.driver.clock then -- Its time is its own, and only it can move that on.
    ask(self, "wait")
  end
  while not self:settled() do
    require("luv").sleep(POLL_MS)
  end
end

--- Halts the head, which holds its position. A driver without `stop` is sent to where it is.
function Head:stop()
  local state = self.state
  if state.closed then
    return
  end
  state.move, state.resting, moving[self] = nil, false, nil
  if self.driver.stop then
    ask(self, "stop")
  else
    send(self, axes.clamp(self.guards, self:pose()))
  end
end

Head.resume = safety.resume

--- Stops the head, leaves it holding, and frees its port.
function Head:close()
  stop_if_moving(self)
  if not self.state.closed and self.driver.close then
    self.driver:close()
  end
  self.state.closed = true
end

return safety
