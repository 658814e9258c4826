--- One saccade, from the command to the learner's verdict.
local errors = require("tectum.errors")
local heads = require("tectum.head")
local prism = require("tectum.gaze.prism")
local view = require("tectum.view")
local saccade = {}

local SETTLING_LIMIT_S = 30

---@class tectum.Saccade
---@field row table
---@field point tectum.Point?
---@field before tectum.SeenFrame[] The last two frames at rest.
---@field after tectum.SeenFrame[] The first two once it is over.
---@field private from tectum.Pose
---@field private settled boolean? The head had settled before the next frame was read.
local Saccade = {}
Saccade.__index = Saccade

--- Sends the head on its way.
---@param g tectum.Gaze
---@param target tectum.Winner|tectum.Pose
---@param before tectum.SeenFrame[]
---@return tectum.Saccade
function saccade.start(g, target, before)
  local point = target.x and { x = target.x, y = target.y } or nil
  local goal = point and g:aim(point) or view.checked_pose(target, "look")
  local command = heads.clamp(g.head.limits, goal)
  local row = g:new_row(point and target --[[@as tectum.Winner]])
  row.clamped = view.turn(goal, command) > 0 or nil
  local from = view.checked_pose(g.head:pose(), "the head's pose")
  g.head:move(command)
  return setmetatable({ row = row, point = point, before = before, after = {}, from = from }, Saccade)
end

--- Takes the next frame. Returns true once two have come from a head at rest.
---@param g tectum.Gaze
---@param frame tectum.SeenFrame
---@return boolean
function Saccade:follow(g, frame)
  -- A frame may have been exposed before it was asked for, so only a later one counts.
  if self.settled then
    self.after[#self.after + 1] = frame
  elseif g.head:settled() then
    self.settled = true
  elseif frame.time - self.row.time > SETTLING_LIMIT_S then
    errors.raise("timeout", "the head has not settled %s s after a move; check its driver and motors", SETTLING_LIMIT_S)
  end
  return #self.after == 2
end

---@param frames tectum.SeenFrame[]
---@return tectum.Image[]
local function images(frames)
  return { frames[1].image, frames[2].image }
end

--- Shows the saccade to the learner, and completes the row.
---@param g tectum.Gaze
---@return table row
function Saccade:finish(g)
  local row, to = self.row, view.checked_pose(g.head:pose(), "the head's pose")
  local seen =
    { point = self.point, from = self.from, to = to, before = images(self.before), after = images(self.after) }
  local lesson = { reason = "frozen" }
  if g.settings.learn then
    lesson = g.learner:observe(seen) or {}
  elseif g.learner.measures then
    seen.learn = false
    lesson = g.learner:observe(seen)
  end
  row.pan, row.tilt = to.pan, to.tilt
  row.learned, row.reason, row.error, row.confidence =
    lesson.learned or false, lesson.reason, lesson.error, lesson.confidence
  local landing = self.point and prism.true_transfer(g.camera, self.point, self.before[2], self.after[2])
  row.true_error = landing and view.distance(landing, view.fovea(self.after[2].image))
  return row
end

return saccade
