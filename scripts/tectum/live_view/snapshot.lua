--- What the page shows of a gaze's latest frame. Making it changes nothing in the gaze.
local grid = require("tectum.figure.grid")
local json = require("tectum.json")
local settings = require("tectum.settings")
local view = require("tectum.view")
local snapshot = {}

local SCANPATH_ROWS, CURVE_ROWS, MOTOR_NODES = 6, 200, 9
local MAX_MAPS = 32
local FAINTEST = { inhibition = 1, topdown = 1, other = 0.05 } -- A map that peaks lower is not stretched to white.

--- Short in JSON; false for what is no number.
---@param value any
---@return number|false
local function rounded(value)
  return settings.is_finite(value) and math.floor(value * 100 + 0.5) / 100
end

---@param point tectum.Point?
---@return table?
local function pair(point)
  return point and { rounded(point.x), rounded(point.y) }
end

--- Where the latest rows lie in the frame. On a head, that is where the learner takes their poses to be.
---@param g tectum.Gaze
---@param frame tectum.SeenFrame
---@return table[]
local function scanpath(g, frame)
  local points = {}
  for n = math.max(1, #g.rows - SCANPATH_ROWS + 1), #g.rows do
    local row = g.rows[n]
    points[#points + 1] = pair(not frame.pose and row or view.locate(g.learner, row, frame.pose, g.size))
  end
  return points
end

---@param watched tectum.Watch
---@param frame tectum.SeenFrame
---@return table?
local function winner(watched, frame)
  local g, point = watched.g, watched.winner ---@type tectum.Gaze, tectum.Point?
  if point and frame.pose then
    point = view.transfer(g.learner, point, assert(watched.winner_pose), frame.pose, g.size)
  end
  return point and { at = pair(point), channel = watched.winner.channel }
end

--- The error curve and the motor map.
---@param g tectum.Gaze
---@return string
local function learning(g)
  local first = math.max(1, #g.rows - CURVE_ROWS + 1)
  local part = { first = first, error = {}, true_error = {}, motor = {} }
  for n = first, g.head and #g.rows or 0 do
    table.insert(part.error, rounded(g.rows[n].error))
    table.insert(part.true_error, rounded(g.rows[n].true_error))
  end
  for position, node in ipairs(g.head and grid.rows(g.learner, { nodes = MOTOR_NODES, size = g.size }) or {}) do
    part.motor[position] = { rounded(node.y), rounded(node.pan), rounded(node.tilt) }
  end
  return json.encode(part)
end

--- Adds each map to the parts as a gray picture, and returns what the page says about them.
---@param parts table
---@param g tectum.Gaze
---@param maps { name: string, cells: tectum.Map, is_channel: boolean? }[]
---@return table[]
local function add_maps(parts, g, maps)
  local described = {}
  for position = 1, math.min(#maps, MAX_MAPS) do
    local map = maps[position]
    local _, peak = map.cells:range()
    local white = math.max(settings.is_finite(peak) and peak or 0, FAINTEST[map.name] or FAINTEST.other)
    parts["map" .. position] = map.cells:image(0, white)
    local weight = map.is_channel and (g.settings.weights[map.name] or 1) or nil
    described[position] = { name = map.name, peak = rounded(peak), weight = weight }
  end
  return described
end

--- The parts for the server: pictures, and texts of JSON.
---@param watched tectum.Watch
---@param is_stopped boolean
---@param is_idle boolean
---@return table<string, tectum.Image|string>
function snapshot.of(watched, is_stopped, is_idle)
  local g = watched.g
  local frame, maps, sighting = assert(g:frame()), g.attention:inspect()
  if is_idle or not watched.learning or watched.learning.rows ~= #g.rows then
    watched.learning = { rows = #g.rows, text = learning(g) }
  end
  local parts = { camera = frame.image, learning = watched.learning.text }
  parts.state = json.encode {
    size = g.size,
    maps = add_maps(parts, g, maps),
    attends = not g.saccade and g.done.seconds > g.blind_until_s,
    scanpath = scanpath(g, frame),
    winner = winner(watched, frame),
    target = g.settings.target and { box = sighting and sighting.box, match = sighting and sighting.match, set = true },
    pose = frame.pose,
    prism = frame.prism,
    done = g.done,
    fps = watched.fps,
    dropped = watched.dropped,
    topdown = g.settings.topdown,
    learn = g.settings.learn,
    stopped = is_stopped,
    idle = is_idle,
  }
  return parts
end

return snapshot
