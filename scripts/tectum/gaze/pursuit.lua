--- Smooth pursuit: keeps a moving thing in the fovea, with a small move every frame.
local patch = require("tectum.gaze.patch")
local view = require("tectum.view")
local pursuit = {}

-- Shares of the image's width.
local NEAR_REACH, SEARCH_REACH = 0.012, 0.06 -- Around where the thing should be: first, and if it is not there.
local OFF_CENTER = 0.006
local CATCH_UP_BEYOND = 0.2 -- Farther from the fovea, a saccade is quicker.

local LEAST_MOTION = 0.01 -- Conspicuity; noise gives none.
local WATCHED_FRAMES = 3
local STRAYED_BELOW, STRAYED_FRAMES = 0.05, 6
local LOST_AFTER_S = 0.3
local CENTERING_FRAMES = 20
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

--- Returns a function to call once a frame. It gives the peak of the motion channel once that has kept to one thing
--- for a few frames. A small, slow thing is faint there, and would seldom be a winner.
---@param g tectum.Gaze
---@return fun(): tectum.Point?
local function mover_watch(g)
  local last, frames = nil, 0
  return function()
    local motion = g:map("motion")
    local peak = motion:peak()
    if not peak or peak.value < LEAST_MOTION then
      frames = math.max(0, frames - 1)
      return nil
    end
    frames = last and view.distance(peak, last) < SEARCH_REACH * motion.width and frames + 1 or 1
    last = peak
    return frames >= WATCHED_FRAMES and { x = peak.x, y = peak.y, channel = "motion" } or nil
  end
end

--- The first thing that moves within `patience` seconds.
---@param g tectum.Gaze
---@param patience number
---@return tectum.Point?
function pursuit.await_mover(g, patience)
  local watch, deadline = mover_watch(g), g.done.seconds + patience
  repeat
    g:wait("frame")
    local mover = watch()
    if mover then
      return mover
    end
  until g.done.seconds >= deadline
end

---@param weights tectum.Map
---@return tectum.Point?
local function centroid(weights)
  local x_sum, y_sum, total = 0, 0, weights:sum()
  for x = 0, weights.width - 1 do
    x_sum = x_sum + x * weights:crop({ x = x, y = 0, width = 1, height = weights.height }):sum()
  end
  for y = 0, weights.height - 1 do
    y_sum = y_sum + y * weights:crop({ x = 0, y = y, width = weights.width, height = 1 }):sum()
  end
  return total > 0 and { x = x_sum / total, y = y_sum / total } or nil
end

--- A patch that was cut off center holds background, and would slip. In the sum of frames aligned on the thing,
--- the background smears and the thing stays sharp, which shows where its middle is.
---@param image tectum.Image
---@param found tectum.Point
---@param exposure { sum: tectum.Map?, frames: integer } Emptied once it is used.
---@return tectum.Point? middle
local function middle_by_exposure(image, found, exposure)
  local window = patch.box_around(image, found, 2 * SEARCH_REACH * image.width)
  local plane = image:crop(window):plane("intensity")
  exposure.sum, exposure.frames = exposure.sum and exposure.sum + plane or plane, exposure.frames + 1
  if exposure.frames < CENTERING_FRAMES then
    return nil
  end
  local sharpness = (exposure.sum - exposure.sum:blur(window.width / 30)):abs()
  exposure.sum, exposure.frames = nil, 0
  local middle = centroid((sharpness - sharpness:mean()):max(0))
  return middle and { x = window.x + middle.x, y = window.y + middle.y }
end

--- Brings the thing near the fovea with a saccade. Its place before and after gives its first speed.
---@param g tectum.Gaze
---@param thing tectum.Patch
---@param point tectum.Point
---@return tectum.Track?
local function catch(g, thing, point)
  local seen = assert(g:frame())
  local first, first_s = g.learner:aim(point, seen.pose), seen.time
  g:look(point)
  local frame = assert(g:frame())
  local found = thing:find(frame.image, view.fovea(frame.image), CATCH_UP_BEYOND * frame.image.width)
  if not found then
    return nil
  end
  local direction, elapsed = g.learner:aim(found, frame.pose), frame.time - first_s
  local velocity = { pan = (direction.pan - first.pan) / elapsed, tilt = (direction.tilt - first.tilt) / elapsed }
  return setmetatable({ direction = direction, velocity = velocity, time = frame.time }, Track)
end

--- Close by first, so that the match does not hop along a pattern.
---@param thing tectum.Patch
---@param image tectum.Image
---@param expected tectum.Point
---@return tectum.Point?
local function find_near(thing, image, expected)
  return thing:find(image, expected, NEAR_REACH * image.width)
    or thing:find(image, expected, SEARCH_REACH * image.width)
end

--- Follows the thing at a point of the latest frame until it is lost, or has rested for `patience` seconds.
---@param g tectum.Gaze
---@param point tectum.Point
---@param patience number
function pursuit.follow(g, point, patience)
  local thing = patch.around(g:frame().image, point)
  local track = catch(g, thing, point)
  local moved_s, exposure = g:frame().time, { frames = 0 }
  local watch, strayed = mover_watch(g), 0
  while track and g:frame().time - track.time < LOST_AFTER_S and g:frame().time - moved_s <= patience do
    -- The frame shows the past, and the command takes effect by the next one.
    g:steer(track:at(g:frame().time + g:frame().lag + 1 / (g.camera.fps or 30)))
    local frame = g:wait("frame")
    local expected = view.locate(g.learner, track:at(frame.time), frame.pose, frame.image)
    local found = expected and find_near(thing, frame.image, expected)
    local mover = watch()
    if mover and found and view.distance(mover, found) > SEARCH_REACH * frame.image.width then
      local motion = g:map("motion")
      if motion:get(found.x, found.y) < STRAYED_BELOW * motion:get(mover.x, mover.y) then
        strayed = strayed + 1
      end
    else
      strayed = 0
    end
    if strayed > STRAYED_FRAMES then -- The patch holds on to the background, while something else moves.
      return
    elseif found then
      track:update(g.learner:aim(found, frame.pose), frame.time)
      local middle = middle_by_exposure(frame.image, found, exposure)
      if middle and view.distance(middle, found) > OFF_CENTER * frame.image.width then
        thing, track.direction = patch.around(frame.image, middle), g.learner:aim(middle, frame.pose)
      end
    end
    if view.turn(track.velocity, { pan = 0, tilt = 0 }) > RESTING_BELOW then
      moved_s = frame.time
    end
  end
end

return pursuit
