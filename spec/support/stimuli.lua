--- Synthetic pictures: search arrays, discs and textures.
local T = require("tectum")
local generator = require("tectum.core.base").generator
local unpack = require("tectum.tables").unpack
local stimuli = {}

--- An RGB image from `color_at(x, y)`, which returns r, g, b in gray levels, or one number.
function stimuli.paint(width, height, color_at)
  local rows, row = {}, {}
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local r, g, b = color_at(x, y)
      row[x + 1] = string.char(math.floor(r + 0.5), math.floor((g or r) + 0.5), math.floor((b or r) + 0.5))
    end
    rows[y + 1] = table.concat(row)
  end
  return T.image { width = width, height = height, format = "rgb", data = table.concat(rows) }
end

local noisy_grounds = {}

--- Rows of gray with noise of the given standard deviation, as one long string to take stretches from.
local function noisy_ground(ground, noise)
  local key = ground .. " " .. noise
  if not noisy_grounds[key] then
    local random, bytes = generator(ground, noise), {}
    for i = 1, 60000 do
      local deviation = random(-1, 1) + random(-1, 1) + random(-1, 1)
      bytes[i] = string.char(math.max(0, math.min(255, math.floor(ground + noise * deviation + 0.5))))
    end
    noisy_grounds[key] = table.concat(bytes)
  end
  return noisy_grounds[key]
end

--- How much of a pixel an item covers: a disc of `diameter`, or a 20x5 bar at `angle` degrees.
local function coverage(item, x, y)
  local dx, dy = x - item.x, y - item.y
  local outside
  if item.angle then
    local cos, sin = math.cos(math.rad(item.angle)), math.sin(math.rad(item.angle))
    outside = math.max(math.abs(dx * cos + dy * sin) - 10, math.abs(dy * cos - dx * sin) - 2.5)
  else
    outside = math.sqrt(dx * dx + dy * dy) - item.diameter / 2
  end
  return math.max(0, math.min(1, 0.5 - outside))
end

local function draw_on_row(row, item, y, width, ground)
  local reach = (item.diameter or 22) / 2 + 1
  local left, right = math.max(0, math.ceil(item.x - reach)), math.min(width - 1, math.floor(item.x + reach))
  if math.abs(y - item.y) > reach or left > right then
    return row
  end
  local bytes = { row:byte(3 * left + 1, 3 * right + 3) }
  for x = left, right do
    local covered = coverage(item, x, y)
    for c = 1, 3 do
      local i = 3 * (x - left) + c
      bytes[i] = math.max(0, math.min(255, math.floor(bytes[i] + covered * (item.color[c] - ground) + 0.5)))
    end
  end
  return row:sub(1, 3 * left) .. string.char(unpack(bytes)) .. row:sub(3 * right + 4)
end

--- Items on a gray ground. Options: width, height, ground, noise, seed.
function stimuli.scene(items, options)
  options = options or {}
  local width, height, ground = options.width or 320, options.height or 240, options.ground or 128
  local pool, random, rows = noisy_ground(ground, options.noise or 0), generator(options.seed or 1), {}
  for y = 0, height - 1 do
    local start = math.floor(random(0, #pool - 3 * width))
    local row = pool:sub(start + 1, start + 3 * width)
    for _, item in ipairs(items) do
      row = draw_on_row(row, item, y, width, ground)
    end
    rows[y + 1] = row
  end
  return T.image { width = width, height = height, format = "rgb", data = table.concat(rows) }
end

function stimuli.disc(x, y, diameter, level)
  return { x = x, y = y, diameter = diameter, color = { level or 255, level or 255, level or 255 } }
end

--- 6x5 jittered copies of `distractor` in 320x240, one of them changed by `odd`. Returns the items and the odd one.
function stimuli.array(distractor, odd, seed)
  local random, items = generator(seed, 7), {}
  for i = 0, 29 do
    local item = { x = (i % 6 + 0.5) * 320 / 6 + random(-6, 6), y = (math.floor(i / 6) + 0.5) * 48 + random(-6, 6) }
    items[i + 1] = setmetatable(item, { __index = distractor })
  end
  local target = items[math.floor(random(1, 31))]
  for key, value in pairs(odd) do
    target[key] = value
  end
  return items, target
end

--- The items as they are after `frames` frames at their `speed`; in the right eye, shifted by their `disparity`.
function stimuli.moved(items, frames, eye)
  local moved = {}
  for i, item in ipairs(items) do
    local x = item.x + frames * (item.speed or 0) - (eye == "right" and item.disparity or 0)
    moved[i] = setmetatable({ x = x }, { __index = item })
  end
  return moved
end

--- A view of the simulator's room, which stands in for a photograph.
function stimuli.photograph(width, height, pan)
  local head = T.head { "sim", faults = false }
  local camera = T.camera { "sim", width = width, height = height, movers = false, faults = false, head = head }
  head:move { pan = pan or 0, tilt = 0 }
  head:wait()
  return camera:read().image
end

--- Shows `frame_at(index)` at 30 Hz until attention fires, for at most a second. Returns the winner and the index.
function stimuli.first_winner(frame_at, settings)
  local attention = T.attention(settings)
  for index = 0, 29 do
    local frame = frame_at(index)
    local winner = attention:step { image = frame.image, right = frame.right, time = index / 30 }
    if winner then
      return winner, index
    end
  end
end

return stimuli
