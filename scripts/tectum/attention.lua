--- T.attention: saliency, time integration and winner-take-all on a stream of frames.
local channel = require("tectum.channel")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local image = require("tectum.image")
local network = require("tectum.core.network")
local overrides = require("tectum.overrides")
local returns = require("tectum.attention.returns")
local saliency = require("tectum.saliency")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local topdown = require("tectum.attention.topdown")
local view = require("tectum.view")
local attention = {}

local FRAME_S = 1 / 30 -- For frames that have no time.

---@type table<string, tectum.Setting>
attention.fields = tables.merge(saliency.fields, {
  gamma = {
    type = "number",
    min = 0,
    max = 0.999,
    default = 0.7,
    live = true,
    help = "The share of integrated saliency that outlasts 1/30 s (Eq. 3).",
  },
  hold = {
    type = "number",
    min = 0,
    max = 3600,
    default = 0.35,
    live = true,
    help = "The rest after a winner, seconds.",
  },
  inhibition = {
    type = "number",
    min = 0.01,
    max = 3600,
    default = 5,
    off = true,
    live = true,
    help = "The time in which inhibition of return fades to 37%, seconds.",
  },
})
attention.schema = settings.declare(
  "attention",
  tables.merge(attention.fields, {
    learner = { type = "table", help = "Relates pixels to poses, so that inhibition stays put when the head turns." },
  })
)

local FRAME_KEYS = { image = true, right = true, time = true, pose = true, index = true }

---@class tectum.Winner: tectum.Point
---@field value number The integrated saliency there.
---@field channel string The channel that adds most there, or "topdown".
---@field box tectum.Box The extent of the thing.

---@class tectum.Attention
---@field settings table
---@field private learner tectum.Learner?
---@field private only_disparity boolean
---@field private restarts boolean? No frame has come since a reset.
---@field private size tectum.Size
---@field private stage tectum.Stage
---@field private network any
---@field private topdown tectum.Topdown
---@field private returns tectum.Returns
---@field private bottom_up tectum.Map
---@field cells tectum.Map The latest saliency, before it is enlarged.
---@field private time number?
---@field private pose tectum.Pose?
local Attention = {}
Attention.__index = Attention

--- Forgets the previous frames, as after a saccade. Inhibition of return stays.
function Attention:reset()
  if self.network then
    self.stage:forget()
    self.topdown:forget()
    self.network:reset()
    self.restarts = true
  end
end

--- A turn of up to a cell is kept out of the motion channel, and carries the network's activity along.
--- A larger one is a saccade.
---@private
---@param pose tectum.Pose
function Attention:turn_to(pose)
  local fovea, turn = view.fovea(self.size), view.turn(self.pose, pose)
  local moved = view.transfer(self.learner, fovea, self.pose, pose, self.size)
  local from, to = view.rescale(fovea, self.size, self.cells), moved and view.rescale(moved, self.size, self.cells)
  if moved and to and view.distance(from, to) <= 1 and turn <= 5 then
    self.stage.core:expect_shift { x = moved.x - fovea.x, y = moved.y - fovea.y }
    if turn > 0 then
      self.network:shift { x = to.x - from.x, y = to.y - from.y }
    end
  else
    self:reset()
  end
  if turn > 0 then
    self.returns:redraw(pose, self.time)
  end
end

---@private
---@param frame any
function Attention:check_frame(frame)
  if type(frame) ~= "table" or not image.is_image(frame.image) then
    local found = errors.describe(type(frame) == "table" and frame.image or frame)
    errors.usage("attention: step takes { image = an image, time = seconds }; found %s", found)
  end
  for key in pairs(frame) do
    if not FRAME_KEYS[key] and not frame.source then -- A gaze's frames say more.
      errors.unknown("attention: step", "key", key, tables.keys(FRAME_KEYS))
    end
  end
  local time = frame.time
  if time ~= nil and not settings.is_finite(time) then
    errors.usage("attention: time must be a number of seconds, not %s", errors.describe(time))
  elseif time and self.time and time < self.time then
    errors.usage("attention: time went back from %s to %s s; start a new stream with T.attention", self.time, time)
  elseif frame.pose and not self.learner then
    errors.usage("attention: a frame has a pose, so the settings need a learner that relates poses to pixels")
  elseif self.only_disparity and not frame.right then
    errors.usage("attention: the disparity channel needs a right image, and this frame has none")
  end
end

--- The winner that a firing stands for, which is then inhibited as a whole; nil if it is masked or gone.
---@private
---@param firing { x: number, y: number, value: number, guided: number }
---@return tectum.Winner?
function Attention:winner_of(firing)
  local winner
  if firing.guided > firing.value / 2 then
    winner = self.topdown:winner(self.network:inhibition())
  else
    winner = self.stage:focus(firing)
  end
  if not winner or not self.topdown:allows(winner) then
    return nil
  end
  winner.value, winner.box = firing.value, winner.box or self.stage.core:extent(winner)
  local place = winner.channel == "topdown" and winner or view.rescale(firing, self.cells, self.size)
  self.returns:add(place, winner.box, self.pose, self.time)
  return winner
end

--- Takes the next frame. Returns a winner when the network fires, about twice a second.
---@param frame { image: tectum.Image, right: tectum.Image?, time: number?, index: integer?, pose: tectum.Pose? }
---@return tectum.Winner?
function Attention:step(frame)
  self:check_frame(frame)
  local pose = frame.pose and view.checked_pose(frame.pose, "attention: pose")
  if not self.stage then
    self.size = { width = frame.image.width, height = frame.image.height }
    self.stage = saliency.new_stage(self.size, self.settings, saliency.selected(self.settings))
    self.topdown = topdown.new(self.size, self.settings, self.learner)
  elseif pose and self.pose then
    self:turn_to(pose)
  end
  local time = frame.time or (self.time and self.time + FRAME_S) or 0
  local seen = { image = frame.image, right = frame.right, time = time, index = frame.index }
  local elapsed_s = self.time and time - self.time or FRAME_S
  self.bottom_up = self.stage:update(seen, self.settings.weights, self.bottom_up)
  self.topdown.flipped = rawget(frame, "flipped") or self.topdown.flipped
  self.topdown:update(frame.image, elapsed_s, pose or self.pose, self.stage)
  local cells, guided = self.topdown:mix_cells(self.bottom_up)
  if not self.network then
    self.network = network.new(cells.width, cells.height)
    self.returns = returns.new(self.network, self.size, self.settings, self.learner)
  end

  self.cells, self.time, self.pose = cells, time, pose or self.pose
  if self.restarts and elapsed_s > FRAME_S then -- While the head moved nothing was seen, but inhibition faded.
    self.network:step(self.cells * 0, elapsed_s - FRAME_S, self.settings)
    self.network:reset()
    elapsed_s = FRAME_S
  end
  self.restarts = false

  local firing = self.network:step(cells, elapsed_s, self.settings, guided)
  return firing and self:winner_of(firing)
end

--- Where the target is in the latest frame; nil if it is absent.
---@param least number? The match that counts as present, from 0 to 1.
---@return tectum.Sighting?
function Attention:find(least)
  if least ~= nil and not (settings.is_finite(least) and least >= 0 and least <= 1) then
    errors.usage("find: the least match must be a number from 0 to 1, not %s", errors.describe(least))
  elseif not self.network then
    errors.usage("find: there is nothing to search before the first frame")
  end
  self.topdown:catch_up()
  local sighting = self.topdown:find(least or topdown.PRESENT)
  if sighting then
    sighting.box = sighting.box or self.stage.core:extent(sighting)
  end
  return sighting
end

--- The latest frame's "saliency", "topdown", "inhibition" or a channel's conspicuity, at the image's size.
---@param name string?
---@return tectum.Map
function Attention:map(name)
  name = name or "saliency"
  local names = { "saliency", "topdown", "inhibition", tables.unpack(tables.keys(channel.weights)) }
  if not tables.find(names, name) then
    errors.unknown("attention", "map", name, names)
  elseif not self.network then
    errors.usage("attention: there is no %s map before the first frame", name)
  end
  self.topdown:catch_up()
  if name == "saliency" then
    return self.topdown:mix_map(saliency.show(self.bottom_up, self.size))
  elseif name == "topdown" then
    return self.topdown:map()
  end
  local cells = name == "inhibition" and self.network:inhibition() or self.stage:conspicuity(name)
  if not cells then
    errors.usage("attention: the %s channel is not in use; check `channels`, and that frames have its input", name)
  end
  return saliency.show(cells --[[@as tectum.Map]], self.size)
end

--- The cells of each map, and the target if it is present, as the latest frame left them. Unlike `map` and `find`,
--- it changes nothing, so a run is the same whether or not it is being watched.
---@return { name: string, cells: tectum.Map, is_channel: boolean? }[]
---@return tectum.Sighting?
function Attention:inspect()
  if not self.network then
    return {}
  end
  local wanted, sighting = self.topdown:inspect()
  local maps = {
    { name = "saliency", cells = self.cells },
    { name = "inhibition", cells = self.network:inhibition() },
    { name = "topdown", cells = wanted or self.cells * 0 },
  }
  for _, name in ipairs(self.stage.names) do
    local cells = self.stage:conspicuity(name)
    maps[#maps + 1] = cells and { name = name, cells = cells, is_channel = true }
  end
  return maps, sighting
end

--- Changes a live setting, by its dotted name.
---@param key string
---@param value any
function Attention:set(key, value)
  if type(key) ~= "string" then
    errors.usage('set takes a name and a value, such as set("topdown", 0.3), not %s', errors.describe(key))
  end
  local name, whole = overrides.whole_setting(self.settings, key, value)
  self.settings[name] = attention.schema:check_live(name, whole)
end

--- Whether a saliency map that stayed in view would ever make the network fire.
---@param cells tectum.Map
---@param values table
---@return boolean
function attention.would_fire(cells, values)
  return network.new(cells.width, cells.height):step(cells, 1, values) ~= nil
end

---@param values table Checked settings. They stay shared, so that a change to them is live.
---@param learner tectum.Learner?
---@return tectum.Attention
function attention.with_settings(values, learner)
  if learner and type(learner.aim) ~= "function" then
    errors.usage("attention: the learner needs an aim method; make one with T.learner")
  end
  local channels = saliency.selected(values)
  local only_disparity = #channels == 1 and channels[1] == "disparity"
  return setmetatable({ settings = values, learner = learner, only_disparity = only_disparity }, Attention)
end

--- The settings that `--set` reaches: its `learner` is a name, which only T.gaze can use.
attention.overridable = settings.declare("attention", attention.fields)

--- Saliency, time integration and winner-take-all on a stream of frames.
---@param options table?
---@return tectum.Attention
function attention.new(options)
  local values = attention.schema:resolve(overrides.apply(attention.overridable, options))
  return attention.with_settings(current.settings(values), values.learner)
end

return attention
