--- The stage from frames to cells of saliency: the core's, fed with the channels that are written in Lua.
local channel = require("tectum.channel")
local core = require("tectum.core.saliency")
local tables = require("tectum.tables")
local stage = {}

---@class tectum.Stage
---@field core any
---@field names string[] Of every channel, in the core's order.
---@field private own tectum.Channel[]
---@field private gains table<string, number>
---@field private previous tectum.Frame?
---@field private count integer Frames so far.
local Stage = {}
Stage.__index = Stage

---@param size tectum.Size
---@param values table
---@param channels (string|tectum.Channel)[]
---@param gains table<string, number>? The model's own factor on a channel's weight.
---@return tectum.Stage
function stage.new(size, values, channels, gains)
  local built_in, own, names = {}, {}, tables.merge(channel.built_in)
  for _, entry in ipairs(channels) do
    if type(entry) == "string" then
      built_in[entry] = true
    else
      own[#own + 1], names[#names + 1] = entry, entry.name
    end
  end
  local made = core.new(size.width, size.height, values, built_in, own)
  return setmetatable({ core = made, names = names, own = own, gains = gains or {}, count = 0 }, Stage)
end

--- The next frame's cells; in `cells`, if that is given.
---@param frame { image: tectum.Image, right: tectum.Image?, time: number?, index: integer? }
---@param weights table<string, number>
---@param cells tectum.Map?
---@return tectum.Map
function Stage:update(frame, weights, cells)
  local listed, features = {}, {}
  for position, name in ipairs(self.names) do
    listed[position] = (weights[name] or 1) * (self.gains[name] or 1)
  end
  local seen = self.own[1]
    and { image = frame.image, right = frame.right, time = frame.time or 0, index = frame.index or self.count }
  for position, own in ipairs(self.own) do
    features[position] = own:feature(seen, self.previous)
  end
  cells = self.core:update(frame.image, frame.right or nil, listed, features, cells)
  self.previous, self.count = seen, self.count + 1
  return cells
end

--- Drops the previous frame, so that a jump of the view is not taken for a change in it.
function Stage:forget()
  self.previous = nil
  self.core:forget()
end

--- Starts again from frame 0.
function Stage:rewind()
  self:forget()
  self.count = 0
end

--- A channel's cells; nil unless it was present in the latest frame.
---@param name string
---@return tectum.Map?
function Stage:conspicuity(name)
  local position = tables.find(self.names, name)
  return position and self.core:conspicuity(position)
end

--- The center of what is salient near a cell, in px, and the channel that adds most there.
---@param cell tectum.Point
---@return tectum.Winner
function Stage:focus(cell)
  local winner = self.core:focus(cell)
  winner.channel = self.names[winner.channel]
  return winner
end

return stage
