--- One saccade, from the command to the learner's verdict. A second eye makes its own, at the same time.
local errors = require("tectum.errors")
local heads = require("tectum.head")
local patch = require("tectum.gaze.patch")
local prism = require("tectum.gaze.prism")
local tables = require("tectum.tables")
local view = require("tectum.view")
local saccade = {}

local SETTLING_LIMIT_S = 30
local DISPARITY_REACH = 1.5 -- Times `max_disparity`: eyes that converge, or are not quite aligned, add their own.

---@class tectum.EyeMove
---@field head tectum.Head
---@field learner tectum.Learner
---@field side "image"|"right" Its field of a frame.
---@field point tectum.Point?
---@field from tectum.Pose
---@field goal tectum.Pose

---@class tectum.Saccade
---@field row table
---@field point tectum.Point?
---@field before tectum.SeenFrame[] The last two frames at rest.
---@field after tectum.SeenFrame[] The latest two; once it is over, the first two at rest.
---@field private eyes tectum.EyeMove[]
local Saccade = {}
Saccade.__index = Saccade

---@param eye { head: tectum.Head, learner: tectum.Learner, side: string }
---@param point tectum.Point?
---@param pose tectum.Pose?
---@return tectum.EyeMove
local function plan(eye, point, pose)
  local from = heads.pose_of(eye.head)
  local goal = point and view.checked_pose(eye.learner:aim(point, from), "the learner's aim")
    or view.checked_pose(pose, "look")
  return { head = eye.head, learner = eye.learner, side = eye.side, point = point, from = from, goal = goal }
end

--- The right eye aims at the target where it sees it: off by its disparity (Ude et al., section 5).
---@param g tectum.Gaze
---@param left tectum.EyeMove
---@param target any
---@param frame tectum.SeenFrame
---@return tectum.EyeMove
local function plan_right(g, left, target, frame)
  local eye = { head = g.right_head, learner = g.right_learner, side = "right" }
  if not (left.point and frame.right) then
    return plan(eye, nil, target.right or left.goal)
  end
  local reach = DISPARITY_REACH * g.settings.max_disparity * frame.image.width
  -- The eyes are side by side, so disparities lie the way that a pan moves things, however the camera is rolled.
  local panned = view.locate(left.learner, { pan = left.goal.pan + 1, tilt = left.goal.tilt }, left.from, frame.image)
  local length = panned and view.distance(panned, left.point) or 0
  local along = panned
    and length > 0
    and { x = (panned.x - left.point.x) / length, y = (panned.y - left.point.y) / length }
  return plan(eye, patch.counterpart(frame.image, left.point, frame.right, reach, along or nil) or left.point)
end

--- Sends the head on its way.
---@param g tectum.Gaze
---@param target any A point or a pose.
---@param before tectum.SeenFrame[]
---@return tectum.Saccade
function saccade.start(g, target, before)
  local point = target.x and { x = target.x, y = target.y } or nil
  local eyes = { plan({ head = g.head, learner = g.learner, side = "image" }, point, target) }
  eyes[2] = g.right_head and plan_right(g, eyes[1], target, before[2])
  local row = g:new_row(point and target)
  g.settling:start(before, g:now(before[2]), view.turn(eyes[1].from, heads.clamp(g.head.limits, eyes[1].goal)))
  for _, eye in ipairs(eyes) do
    local command = heads.clamp(eye.head.limits, eye.goal)
    row.clamped = row.clamped or view.turn(eye.goal, command) > 0 or nil
    eye.head:move(command)
  end
  return setmetatable({ row = row, point = point, before = before, after = before, eyes = eyes }, Saccade)
end

--- Sends the head toward a pose with no saccade. A second eye goes along, converged as the last saccade left it.
---@param g tectum.Gaze
---@param pose tectum.Pose
function saccade.steer(g, pose)
  g.head:move(heads.clamp(g.head.limits, pose))
  if g.right_head then
    local row, right = g.rows[#g.rows] or {}, {}
    for axis, degrees in pairs(pose) do
      right[axis] = degrees + (row["right_" .. axis] and row["right_" .. axis] - row[axis] or 0)
    end
    g.right_head:move(heads.clamp(g.right_head.limits, right))
  end
end

--- Takes the next frame. Returns true once two have come from a head at rest.
---@param g tectum.Gaze
---@param frame tectum.SeenFrame
---@return boolean
function Saccade:follow(g, frame)
  local settled = g.head:settled() and (not g.right_head or g.right_head:settled())
  if not settled and frame.time - self.before[2].time > SETTLING_LIMIT_S then
    errors.raise("timeout", "the head has not settled %s s after a move; check its driver and motors", SETTLING_LIMIT_S)
  end
  self.after = { self.after[2], frame }
  return g.settling:is_over(frame, settled and g:now(frame))
end

--- What an eye's learner is shown; nil if the frames lack that eye.
---@private
---@param eye tectum.EyeMove
---@return tectum.Observation?
function Saccade:seen_by(eye)
  local before = { self.before[1][eye.side], self.before[2][eye.side] }
  local after = { self.after[1][eye.side], self.after[2][eye.side] }
  if before[1] and before[2] and after[1] and after[2] then
    return { point = eye.point, from = eye.from, to = heads.pose_of(eye.head), before = before, after = after }
  end
end

--- Shows a learner a saccade, and returns its verdict as the columns of a row.
---@param learner tectum.Learner
---@param seen tectum.Observation
---@param learn boolean
---@return table
function saccade.teach(learner, seen, learn)
  local lesson = { reason = "frozen" } ---@type any
  if learn then
    lesson = learner:observe(seen)
  elseif learner.measures then
    lesson = learner:observe(tables.merge(seen, { learn = false }))
  end
  lesson = type(lesson) == "table" and lesson or { learned = lesson == true }
  local learned = lesson.learned or false
  local reason = lesson.reason or not learned and "not given" or nil
  return { learned = learned, reason = reason, error = lesson.error, confidence = lesson.confidence }
end

--- How far from the fovea the target truly landed, if the camera knows.
---@private
---@param camera tectum.Camera
---@param side "left"|"right"
---@return number?
function Saccade:true_error(camera, side)
  local landing = self.point and prism.true_transfer(camera, self.point, self.before[2], self.after[2], side)
  return landing and view.distance(landing, view.fovea(self.after[2].image))
end

--- Shows the saccade to the learners, and completes the row.
---@param g tectum.Gaze
---@return table row
function Saccade:finish(g)
  local row, seen = self.row, assert(self:seen_by(self.eyes[1]))
  if g.log then
    g.log:add(row, seen)
  end
  row.pan, row.tilt, row.true_error = seen.to.pan, seen.to.tilt, self:true_error(g.camera, "left")
  for column, value in pairs(saccade.teach(g.learner, seen, g.settings.learn)) do
    row[column] = value
  end
  g.settling:hear(row)

  local right = self.eyes[2] and self:seen_by(self.eyes[2])
  if right then
    row.right_pan, row.right_tilt, row.right_true_error =
      right.to.pan, right.to.tilt, self:true_error(g.camera, "right")
    saccade.teach(self.eyes[2].learner, right, g.settings.learn)
  end
  return row
end

return saccade
