--- Measures a head through its camera: signs, latency, settling time and backlash. It makes small moves about a pose
--- inside the limits, and follows the middle of the view.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local heads = require("tectum.head")
local patch = require("tectum.gaze.patch")
local results = require("tectum.results")
local view = require("tectum.view")
local motion = {}

local PROBE_DEGREES = 2 -- The first move, which finds out how far the view goes.
local MOST_DEGREES, LEAST_DEGREES = 8, 0.5
local SHIFT = 0.14 -- Of the image's shorter side: what each later move aims to shift the view by.
local PATCH, LEAST_SCORE = 0.3, 0.35 -- The same side's share; a blurred frame must still match.
local ROUNDS = 3
local LONGEST_LATENCY_S, QUIET_S = 1, 0.3
local LONGEST_MOVE_S = 30
local POLL_S = 0.004
local SETTLED_PX = 0.5

---@class tectum.Trace
---@field angles { time: number, value: number }[] The encoder's readings.
---@field places { time: number, point: tectum.Point }[] Where the patch was seen.
---@field command_s number

---@class tectum.Bench
---@field camera tectum.Camera
---@field head tectum.Head
---@field axis "pan"|"tilt"
---@field pose tectum.Pose
---@field frame tectum.Frame
---@field thing tectum.Patch?
---@field patience_s number How long to watch after the head says that it has settled.
local Bench = {}
Bench.__index = Bench

---@param camera tectum.Camera
---@return tectum.Frame
local function next_frame(camera)
  local frame = camera:read()
  if not frame then
    errors.raise("device", "doctor: the camera has no more frames")
  end
  return frame --[[@as tectum.Frame]]
end

---@return number
function Bench:now()
  return self.camera.live and base.clock() or self.frame.time
end

--- Reads the encoder once, and on a real clock for as long as no frame is waiting; then takes the frame.
---@param trace tectum.Trace
function Bench:sample(trace)
  local since_s = self:now()
  repeat
    local asked = self:now()
    local angle = self.head:pose()[self.axis]
    local measured_s = self.camera.live and self.head:pose_time() or (asked + self:now()) / 2
    table.insert(trace.angles, { time = measured_s, value = angle })
  until not self.camera.live or self.camera:ready(POLL_S) or self:now() - since_s > LONGEST_LATENCY_S
  self.frame = next_frame(self.camera)
  local image = self.frame.image
  local point = self.thing
    and self.thing:find(image, view.fovea(image), image.width + image.height, { least = LEAST_SCORE })
  trace.places[#trace.places + 1] = point and { time = self.frame.time, point = point }
end

--- Moves one axis, and watches until the view must have come to rest.
---@param angle number
---@return tectum.Trace
function Bench:move(angle)
  local trace = { angles = {}, places = {}, command_s = 0 }
  self:sample(trace)
  self.pose[self.axis], trace.command_s = angle, self:now()
  self.head:move(self.pose)
  repeat
    self:sample(trace)
    if self:now() - trace.command_s > LONGEST_MOVE_S then
      errors.raise("timeout", "doctor: the head has not settled %s s after a move", LONGEST_MOVE_S)
    end
  until self.head:settled()
  local until_s = self:now() + self.patience_s
  repeat
    self:sample(trace)
  until self.frame.time > until_s
  local last = trace.places[#trace.places]
  if self.thing and not (last and last.time == self.frame.time) then
    errors.raise("device", "doctor: the view was lost during a %s move; face a still scene with detail", self.axis)
  end
  return trace
end

---@param trace tectum.Trace
---@return number degrees
---@return tectum.Point
local function ending(trace)
  return trace.angles[#trace.angles].value, trace.places[#trace.places].point
end

--- How far the view moved for each degree, between two moves that ended in the same direction.
---@param first tectum.Trace
---@param second tectum.Trace
---@return tectum.Point
local function px_per_degree(first, second)
  local from, start = ending(first)
  local to, finish = ending(second)
  local turned = math.abs(to - from) > 1e-9 and to - from or math.huge
  return { x = (finish.x - start.x) / turned, y = (finish.y - start.y) / turned }
end

--- The mean time at which a change happened: the start, plus the area above its progress from 0 to 1.
---@param samples { time: number }[]
---@param progress fun(sample: any): number
---@return number
local function mean_time(samples, progress)
  local time = samples[1].time
  for i = 2, #samples do
    time = time + (samples[i].time - samples[i - 1].time) * (1 - (progress(samples[i]) + progress(samples[i - 1])) / 2)
  end
  return time
end

--- How much later the view moved than the encoder, and how long after the command it really came to rest.
---@param trace tectum.Trace
---@return { latency: number, settling: number, backlash: number? }
local function timing(trace)
  local from, start = trace.angles[1].value, trace.places[1].point
  local to, finish = ending(trace)
  local dx, dy = finish.x - start.x, finish.y - start.y
  local seen_s = mean_time(trace.places, function(seen)
    return ((seen.point.x - start.x) * dx + (seen.point.y - start.y) * dy) / (dx * dx + dy * dy)
  end)
  local latency = seen_s - mean_time(trace.angles, function(read)
    return (read.value - from) / (to - from)
  end)
  local rest = #trace.places
  while rest > 1 and view.distance(trace.places[rest - 1].point, finish) < SETTLED_PX do
    rest = rest - 1
  end
  return { latency = latency, settling = math.max(0, trace.places[rest].time - latency - trace.command_s) }
end

--- Goes to the middle from below, so that the gears are engaged upward, marks what is seen there, and goes on.
---@param middle number
---@param step number
---@return tectum.Trace at_middle
---@return tectum.Trace beyond
function Bench:rise(middle, step)
  self.thing = nil
  self:move(middle - step)
  local arrival = self:move(middle)
  local image = self.frame.image
  self.thing = patch.around(image, view.fovea(image), PATCH * math.min(image.width, image.height))
  self:sample(arrival)
  if #arrival.places == 0 then
    errors.raise("device", "doctor: the middle of the view has nothing to follow; face a still scene with detail")
  end
  return arrival, self:move(middle + step)
end

---@class tectum.AxisFindings
---@field shift tectum.Point Px by which the view moves for each reported degree; 0 if it does not.
---@field backlash number? Reported degrees.
---@field latency number? Seconds, beyond what the camera's settings allow for.
---@field settling number? Seconds.
---@field step number? The largest move, degrees.

---@param axis "pan"|"tilt"
---@return tectum.AxisFindings?
function Bench:measure(axis)
  local range, image = self.head.limits[axis], self.frame.image
  local most = math.min(MOST_DEGREES, (range.max - range.min) / 2)
  if most < LEAST_DEGREES then
    return nil
  end
  local middle = math.max(range.min + most, math.min(range.max - most, self.pose[axis]))
  self.axis, self.patience_s = axis, LONGEST_LATENCY_S
  local start, probe = self:rise(middle, math.min(most, PROBE_DEGREES))
  local shift = px_per_degree(start, probe)
  local scale = view.distance(shift, { x = 0, y = 0 })
  if scale * PROBE_DEGREES < 1 then
    return { shift = { x = 0, y = 0 } }
  end
  self.patience_s = math.max(0, timing(probe).latency) + QUIET_S
  local step, rounds = math.min(most, SHIFT * math.min(image.width, image.height) / scale), {}
  for round = 1, ROUNDS do
    local from_below, beyond = self:rise(middle, step * (1 - 0.15 * (round - 1))) -- Other phases of the frames.
    local above, seen_above = ending(self:move(middle))
    local below, seen_below = ending(from_below)
    shift = px_per_degree(from_below, beyond)
    local seen = (seen_above.x - seen_below.x) * shift.x + (seen_above.y - seen_below.y) * shift.y
    rounds[round] = timing(beyond)
    rounds[round].backlash = seen / (shift.x ^ 2 + shift.y ^ 2) - (above - below)
  end
  local found = results.new(rounds)
  return {
    shift = shift,
    step = step,
    backlash = math.max(0, (assert(found:mean("backlash")))),
    latency = found:median("latency"),
    settling = found:median("settling"),
  }
end

--- Measures both axes; one with no room to move is left out. The head ends about where it began.
---@param camera tectum.Camera
---@param head tectum.Head
---@return { pan: tectum.AxisFindings?, tilt: tectum.AxisFindings? }
function motion.measure(camera, head)
  local bench = setmetatable({ camera = camera, head = head, frame = next_frame(camera) }, Bench)
  bench.pose = heads.clamp(head.limits, heads.pose_of(head))
  return { pan = bench:measure("pan"), tilt = bench:measure("tilt") }
end

return motion
