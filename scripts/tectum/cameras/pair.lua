--- Two cameras as one stereo camera. They are not in step, so their frames are paired by time.
local cameras = require("tectum.camera")
local errors = require("tectum.errors")
local feed = require("tectum.gaze.feed")
local framing = require("tectum.cameras.framing")
local live = require("tectum.cameras.live")
local settings = require("tectum.settings")
local sync = require("tectum.sync")
local tables = require("tectum.tables")
local pair = {}

local SIDES = { "left", "right" }
local MAX_UNPAIRED = 100

local fields = tables.merge(framing.fields, {
  left = { type = "any", required = true, help = "As for T.camera. It gives the pair its times and its rate." },
  right = { type = "any", required = true, help = "As for T.camera." },
})
fields.stereo, fields.swap = nil, nil
pair.schema = settings.declare("camera", fields)

--- A right frame takes the index of the left one that is nearest in time, and the sync buffers do the rest.
---@class tectum.PairCamera
---@field left tectum.Camera
---@field right tectum.Camera
---@field width integer?
---@field height integer?
---@field fps number
---@field still boolean?
---@field live boolean
---@field package feeds table<string, tectum.Feed>
---@field package framing tectum.Framing
---@field package buffers tectum.Sync
---@field package latest table<string, tectum.Frame>
---@field package wanted integer The least index of the next pair.
---@field package found table<string, tectum.SyncEntry>?
---@field package unpaired integer Frames since the last pair.
---@field package ended boolean?
---@field package first integer?
local Pair = { read_after = live.read_after }
Pair.__index = Pair

---@param camera tectum.PairCamera
---@param values table
local function open_eyes(camera, values)
  for _, side in ipairs(SIDES) do
    camera[side] = cameras.new(values[side])
    camera.feeds[side] = feed.new(camera[side])
  end
  local left, right = camera.left, camera.right
  if (left.live or false) ~= (right.live or false) then
    errors.usage("camera: a pair needs two live cameras or two recordings, since their clocks must agree")
  elseif left.width and left.height then
    camera.framing:fix_size(left --[[@as tectum.Size]])
  end
  camera.width, camera.height = camera.framing.width, camera.framing.height
  camera.fps, camera.live, camera.still = left.fps or 30, left.live or false, left.still and right.still
end

---@param given table
---@return tectum.PairCamera
function pair.new(given)
  local values = pair.schema:resolve(given)
  local camera = setmetatable({ framing = framing.new(values, true), feeds = {}, latest = {} }, Pair)
  camera.buffers, camera.wanted, camera.unpaired = sync.new({ "exact", streams = SIDES }), 0, 0
  local ok, problem = pcall(open_eyes, camera, values)
  if not ok then
    camera:close()
    error(problem, 0)
  end
  return camera
end

--- The eye to wait for: the one whose latest frame is older.
---@private
---@return string
function Pair:behind()
  local left, right = self.latest.left, self.latest.right
  return left and (not right or right.time < left.time) and "right" or "left"
end

--- Reads one eye, and keeps the newest pair that this completes.
---@private
---@param side string
function Pair:advance(side)
  local frame = self.feeds[side]:next()
  self.latest[side], self.ended, self.unpaired = frame, not frame, self.unpaired + 1
  if not frame then
    return
  elseif self.unpaired > MAX_UNPAIRED then
    errors.device(
      "unpaired",
      "camera: none of the pair's last %s frames agree in time; check each latency",
      MAX_UNPAIRED
    )
  end
  local left = self.latest.left
  local index = left.index + math.floor((frame.time - left.time) * self.fps + 0.5)
  if index >= self.wanted then
    self.buffers:push(side, index, frame)
  end
  repeat
    local set, _, oldest = self.buffers:pull(self.wanted)
    -- Where the left camera's times are uneven, the same index may be further away than it seemed.
    if set and math.abs(set.right.packet.time - set.left.packet.time) <= 0.5 / self.fps then
      self.found, self.unpaired = set, 0
    end
    self.wanted = set and self.wanted + 1 or oldest or self.wanted
  until not (set or oldest)
end

--- Whether `read` would return at once.
---@return boolean
function Pair:ready()
  for _, side in ipairs(self.live and SIDES or {}) do
    local eye = self[side] --[[@as tectum.Camera]]
    if not self.ended and (side == "left" or self.latest.left) and eye.ready and eye:ready() then
      self:advance(side)
    end
  end
  return not self.live or self.found ~= nil or self.ended == true
end

---@return tectum.Frame?
function Pair:read()
  self:ready()
  while not (self.found or self.ended) do
    self:advance(self:behind())
    self:ready()
  end
  local set = self.found
  self.found, self.ended = nil, self.ended or self.still
  if not set then
    return nil
  end
  local left, right = set.left.packet, set.right.packet
  self.first = self.first or left.index
  local frame = { image = left.image, right = right.image, time = left.time, skew = right.time - left.time }
  frame.index = left.index - self.first
  return self.framing:apply(frame)
end

function Pair:close()
  for _, side in ipairs(SIDES) do
    local eye = self[side] --[[@as tectum.Camera?]]
    if eye and eye.close then
      eye:close()
    end
  end
end

return pair
