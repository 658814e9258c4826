--- Smooth pursuit: keeps a moving thing in the fovea, with a small move every frame.
local patch = require("tectum.gaze.patch")
local view = require("tectum.view")
local pursuit = {}

-- Shares of the image's width.
local SEARCH_REACH = 0.06 -- Around where the thing should be.
local CATCH_UP_BEYOND = 0.2 -- Farther from the fovea, a saccade is quicker.

local LOST_AFTER_S = 0.3
local RESTING_BELOW = 0.5 -- Degrees a second.

-- An alpha-beta filter on the thing's direction: how much of each surprise goes to its place, and to its speed.
local ALPHA, BETA = 0.5, 0.12

---@class tectum.Track
---@field direction tectum.Pose
---@field velocity tectum.Pose Degrees a second.
---@field time number
local Track = {}
Track.__index = Track

---@param time number
---@return tectum.Pose
function Track:at(time)
  local elapsed = time - self.time
  return {
    pan = self.direction.pan + elapsed * self.velocity.pan,
    tilt = self.direction.tilt + elapsed * self.velocity.tilt,
  }
end

---@param direction tectum.Pose
---@param time number
function Track:update(direction, time)
  local expected, elapsed = self:at(time), math.max(time - self.time, 1e-3)
  for _, axis in ipairs({ "pan", "tilt" }) do
    local surprise = direction[axis] - expected[axis]
    self.direction[axis] = expected[axis] + ALPHA * surprise
    self.velocity[axis] = self.velocity[axis] + BETA * surprise / elapsed
  end
  self.time = time
end

--- Brings the thing near the fovea with a saccade. Its place before and after gives its first speed.
---@param g tectum.Gaze
---@param thing tectum.Patch
---@param point tectum.Point
---@return tectum.Track?
local function catch(g, thing, point)
  local first, first_s = g.learner:aim(point, g:frame().pose), g:frame().time
  g:look(point)
  local frame = g:frame()
  local found = thing:find(frame.image, view.fovea(frame.image), CATCH_UP_BEYOND * frame.image.width)
  if not found then
    return nil
  end
  local direction, elapsed = g.learner:aim(found, frame.pose), frame.time - first_s
  local velocity = { pan = (direction.pan - first.pan) / elapsed, tilt = (direction.tilt - first.tilt) / elapsed }
  return setmetatable({ direction = direction, velocity = velocity, time = frame.time }, Track)
end

--- Follows the thing at a point of the latest frame until it is lost, or has rested for `patience` seconds.
---@param g tectum.Gaze
---@param point tectum.Point
---@param patience number
function pursuit.follow(g, point, patience)
  local thing = patch.around(g:frame().image, point)
  local track = catch(g, thing, point)
  local moved_s = g:frame().time
  while track and g:frame().time - track.time < LOST_AFTER_S and g:frame().time - moved_s <= patience do
    -- The frame shows the past, and the command takes effect by the next one.
    g:steer(track:at(g:frame().time + g:frame().lag + 1 / (g.camera.fps or 30)))
    local frame = g:wait("frame")
    local expected = view.locate(g.learner, track:at(frame.time), frame.pose, frame.image)
    local found = expected and thing:find(frame.image, expected, SEARCH_REACH * frame.image.width)
    if found then
      track:update(g.learner:aim(found, frame.pose), frame.time)
    end
    if view.turn(track.velocity, { pan = 0, tilt = 0 }) > RESTING_BELOW then
      moved_s = frame.time
    end
  end
end

return pursuit
