--- Writes what a gaze sees to videos, plain or with its attention drawn over it.
local base = require("tectum.core.base")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local media = require("tectum.core.media")
local paths = require("tectum.paths")
local prism = require("tectum.gaze.prism")
local recorder = {}

local KINDS = { "overlay", "video" }

---@class tectum.Recorder
---@field private files table<string, string>
---@field private fps number
---@field private written boolean? Since the files were opened.
---@field private has_finished boolean?
---@field private writers table<string, any>
---@field private takes table<string, string> The files being written.
---@field private painter tectum.Painter?
---@field private winner tectum.Winner?
---@field private scanpath tectum.Point[]
local Recorder = {}
Recorder.__index = Recorder

---@param files table<string, string>
---@param camera tectum.Camera
---@return tectum.Recorder
function recorder.new(files, camera)
  if files.overlay and files.video and paths.resolve(files.overlay) == paths.resolve(files.video) then
    errors.usage("record: the overlay and the video are both '%s'; give each its own name", files.video)
  end
  for _, kind in ipairs(KINDS) do
    if files[kind] and camera.path and paths.identity(files[kind]) == paths.identity(camera.path) then
      errors.usage("record: '%s' is the camera's own file; choose another name", files[kind])
    end
  end
  local painter = files.overlay and require("tectum.overlay").new() or nil
  return setmetatable(
    { files = files, fps = camera.fps or 30, writers = {}, takes = {}, painter = painter, scanpath = {} },
    Recorder
  )
end

--- A finished video cannot grow, so a later run goes to "name-2.mp4", or the next such name that is free.
---@param path string
---@return string
local function next_take(path)
  local stem, extension = paths.split(path)
  local take = 2
  while paths.identity(stem .. "-" .. take .. extension) do
    take = take + 1
  end
  return stem .. "-" .. take .. extension
end

function Recorder:open()
  for _, kind in ipairs(KINDS) do
    local path = self.files[kind]
    if path and not self.writers[kind] then
      self.takes[kind] = self.has_finished and next_take(path) or path
      self.writers[kind] = media.create_video(self.takes[kind], { fps = self.fps })
    end
  end
end

---@param g tectum.Gaze
---@param frame tectum.SeenFrame
---@return string
local function caption(g, frame)
  local row, words = g.rows[#g.rows], { base.format(g.done.seconds, 1) .. " s" }
  if row then
    local error = row.true_error or row.error
    words[#words + 1] = (g.head and "saccade " or "shift ") .. row.n
    words[#words + 1] = row.channel
    words[#words + 1] = error and "off by " .. base.format(error, 1) .. " px"
  end
  words[#words + 1] = frame.prism and "prism" or nil
  return table.concat(words, "  ·  ")
end

--- The ring stays on the last target while a simulated head turns, which shows how far off it lands.
---@private
---@param g tectum.Gaze
---@param frame tectum.SeenFrame
---@return tectum.Point?
function Recorder:ring(g, frame)
  local saccade = g.last_saccade
  if not g.head then
    local row = g.rows[#g.rows]
    if row and row ~= self.scanpath[#self.scanpath] then
      table.insert(self.scanpath, row)
    end
    return row
  elseif saccade and saccade.point then
    local origin = saccade.before[2]
    return origin == frame and saccade.point or prism.true_transfer(g.camera, saccade.point, origin, frame)
  end
end

--- The latest winner's box. On a head the view soon changes, so there is none.
---@private
---@param g tectum.Gaze
---@return tectum.Box?
function Recorder:box(g)
  local winner = g.news.winner or self.winner
  self.winner = not g.head and winner or nil
  return self.winner and self.winner.box
end

---@param g tectum.Gaze
---@param frame tectum.SeenFrame
---@param attended boolean Whether the saliency is this frame's.
function Recorder:add(g, frame, attended)
  if self.writers.video then
    self.writers.video:write(frame.image, frame.time)
  end
  if self.writers.overlay then
    local picture = self.painter:draw {
      image = frame.image,
      saliency = attended and g.attention.cells or nil,
      winner = self:ring(g, frame),
      box = self:box(g),
      scanpath = self.scanpath,
      fovea = g.head ~= nil,
      caption = caption(g, frame),
    }
    self.writers.overlay:write(picture, frame.time)
  end
  self.written = true
end

--- Completes the files. After a failure, what there is of them is kept without a second error.
---@param failed boolean
function Recorder:close(failed)
  local writers, complete = self.writers, self.written and not failed
  self.writers, self.written, self.has_finished = {}, false, self.has_finished or self.written
  for _, writer in pairs(writers) do
    (complete and writer.finish or writer.close)(writer)
  end
  for _, kind in ipairs(KINDS) do
    if writers[kind] and paths.identity(self.takes[kind]) then
      current.keep(self.takes[kind], "video")
    end
  end
end

return recorder
