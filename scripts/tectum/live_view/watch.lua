--- What the live view keeps about one gaze: its rates, the pictures that viewers may point at, and a clicked look.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local view = require("tectum.view")
local watch = {}

local RATE_WINDOW_S = 1
local MAX_LAG_S = 0.25 -- A virtual clock that is further behind does not hurry to catch up.
local LINGER_S = 2 -- After a clicked look, the policy waits this long, so that the viewer sees where it landed.
local MAX_PICTURES, MAX_PICTURE_PIXELS = 60, 2e7

---@alias tectum.Picture { number: integer, image: tectum.Image, pose: tectum.Pose? }

---@class tectum.Watch
---@field g tectum.Gaze
---@field frame_s number When the latest frame came, on T.clock.
---@field fps number?
---@field dropped integer Frames of the camera that the loop never saw.
---@field winner tectum.Winner? The latest.
---@field winner_pose tectum.Pose? From which it was seen.
---@field learning { rows: integer, text: string }? The snapshot's part that changes only with a row.
---@field is_outdated boolean? A setting has been changed since the latest frame.
---@field private index integer? Of the latest frame.
---@field private window { start_s: number, frames: integer }
---@field private epoch_s number Where the gaze's second 0 lies on T.clock.
---@field private pictures tectum.Picture[] Oldest first.
---@field private pinned tectum.Picture?
---@field private click { point: tectum.Point, pose: tectum.Pose }? Waits for the head to come to rest.
---@field private saccade tectum.Saccade? Of the last click, until it is over.
---@field private linger_until_s number
local Watch = {}
Watch.__index = Watch

---@param g tectum.Gaze
---@return tectum.Watch
function watch.new(g)
  local never = -math.huge
  local window = { start_s = never, frames = 0 }
  return setmetatable(
    { g = g, frame_s = never, dropped = 0, window = window, epoch_s = never, pictures = {}, linger_until_s = never },
    Watch
  )
end

---@param frame tectum.SeenFrame
function Watch:add_frame(frame)
  local now, window = base.clock(), self.window
  window.frames = window.frames + 1
  if now - self.frame_s > 2 * RATE_WINDOW_S then -- The loop was not running, so it has missed nothing.
    window.start_s, window.frames, self.index = now, 0, nil
  elseif now - window.start_s >= RATE_WINDOW_S then
    self.fps, window.start_s, window.frames = window.frames / (now - window.start_s), now, 0
  end
  self.dropped = self.dropped + math.max(0, frame.index - (self.index or frame.index) - 1)
  self.frame_s, self.index, self.is_outdated = now, frame.index, false
  if self.g.news.winner then
    self.winner, self.winner_pose = self.g.news.winner, frame.pose
  end
end

--- When a real camera would have given the latest frame, on T.clock.
---@return number
function Watch:due_s()
  local epoch_s = base.clock() - self.g.done.seconds
  self.epoch_s = epoch_s - self.epoch_s > MAX_LAG_S and epoch_s or self.epoch_s
  return self.epoch_s + self.g.done.seconds
end

--- Keeps the latest frame, since a viewer points at what it was shown, not at what the camera sees by then.
---@param number integer Of its snapshot.
function Watch:keep_picture(number)
  local frame, pictures = assert(self.g:frame()), self.pictures
  pictures[#pictures + 1] = { number = number, image = frame.image, pose = frame.pose }
  if #pictures > math.max(2, math.min(MAX_PICTURES, MAX_PICTURE_PIXELS / (frame.image.width * frame.image.height))) then
    table.remove(pictures, 1)
  end
end

--- A snapshot's picture, which is then kept until another is asked for.
---@param number integer
---@return tectum.Picture
function Watch:pin(number)
  for _, picture in ipairs(self.pictures) do
    self.pinned = picture.number == number and picture or self.pinned
  end
  if not (self.pinned and self.pinned.number == number) then
    errors.usage("view: picture %s is no longer kept; try again on a newer one", number)
  end
  return self.pinned
end

--- Looks at a point as soon as the head is at rest.
---@param point tectum.Point
---@param pose tectum.Pose From which it was seen.
function Watch:look(point, pose)
  self.click, self.g.is_held = { point = point, pose = pose }, true
  self.g.stopped = false -- Only a stop that comes after the click cancels it.
  self.g.history:touch()
end

---@param changes table<string, any>
function Watch:set(changes)
  self.g:set(changes)
  self.g.history:touch()
  self.is_outdated = true
end

--- Stops the heads where they are, and forgets a click.
function Watch:halt()
  self.click, self.g.is_held = nil, true
  self.g.history:touch()
  for _, head in ipairs({ self.g.head, self.g.right_head }) do
    local ok, problem = pcall(head.stop, head)
    if not ok and errors.kind_of(problem) ~= "usage" then -- A closed head has stopped already.
      error(problem, 0)
    end
  end
end

--- The clicked point in the latest frame; or its direction, if it has left the view.
---@private
---@return table
function Watch:clicked_target()
  local g, click = self.g, assert(self.click)
  local point = view.transfer(g.learner, click.point, click.pose, assert(g:frame()).pose, g.size)
  if point and view.clip({ x = point.x, y = point.y, width = 1, height = 1 }, g.size) then
    return { x = point.x, y = point.y, channel = "click" }
  end
  return g.learner:aim(click.point, click.pose)
end

--- After Ctrl-C or `g:stop()`, a click that was still waiting must not turn the head.
---@private
function Watch:heed_stop()
  if self.g.stopped then
    self.click = nil
  end
end

--- Call in every frame: starts a clicked look, and keeps the policy and the script off the head meanwhile.
---@param is_stopped boolean
function Watch:steer(is_stopped)
  local g = self.g
  self:heed_stop()
  if is_stopped then -- It may have been in an earlier trial.
    g.history:touch()
  end
  local started = self.click and g:start_look(self:clicked_target())
  if started then
    self.saccade, self.click = started, nil
  elseif self.saccade and self.saccade.row.n then
    self.saccade, self.linger_until_s = nil, g.done.seconds + LINGER_S
  end
  g.is_held = is_stopped or self:is_looking() or g.done.seconds < self.linger_until_s
  if g.is_held then
    g.last_row_s = g.done.seconds -- A run that waits for saccades has not stalled.
  end
end

---@private
---@return boolean
function Watch:is_looking()
  return (self.click or self.saccade) ~= nil
end

--- Call while the loop is not running: runs it until a clicked look is over, and a change shows.
---@param between_frames fun()
function Watch:catch_up(between_frames)
  self:heed_stop()
  local ok, problem = pcall(function()
    while (self.is_outdated or self:is_looking()) and self.g:wait("frame") do
      between_frames()
    end
  end)
  self.click, self.saccade, self.is_outdated = nil, nil, false -- What failed is not tried again.
  if not ok then
    error(problem, 0)
  end
end

--- Call while the loop is not running: there is nothing to linger for.
---@param is_stopped boolean
function Watch:rest(is_stopped)
  self.linger_until_s, self.g.is_held = -math.huge, is_stopped
end

return watch
