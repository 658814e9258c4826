--- The cluster of Ude et al.: five workers on a 30 Hz camera, each taking the newest frame whenever it is free.
local T = require("tectum")
local base = require("tectum.core.base")
local cluster = {}

local FPS, SECONDS, TICK = 30, 120, 0.01
local STREAMS = { "disparity", "color", "orientation", "intensity", "motion" }
local FRAME_TIMES = { 1.17, 2.15, 3.2, 1.35, 0.8 }

local function arrivals(faults)
  local random, list = base.generator(1), {}
  for i, stream in ipairs(STREAMS) do
    local free, index = 0, -1
    while free < SECONDS do
      index = math.max(index + 1, math.floor(free * FPS))
      free = math.max(free, index / FPS) + FRAME_TIMES[i] * random(0.9, 1.1) / FPS
      local time = free + random(0.005, 0.013)
      local lost = random() < (faults.loss or 0) or (stream == faults.dies and time > 50 and time < 60)
      if not lost then
        list[#list + 1] = { stream = stream, index = index, time = time }
      end
    end
  end
  table.sort(list, function(a, b)
    return a.time < b.time
  end)
  return list
end

local function tally(figures, set, now)
  local low, high, ages, count = math.huge, 0, 0, 0
  for _, entry in pairs(set) do
    low, high = math.min(low, entry.index), math.max(high, entry.index)
    ages, count = ages + now - entry.index / FPS, count + 1
  end
  figures.sets = figures.sets + 1
  figures.spread, figures.max_spread = figures.spread + high - low, math.max(figures.max_spread, high - low)
  figures.age = figures.age + ages / count
  figures.gap, figures.last = math.max(figures.gap, now - (figures.last or now)), now
end

--- Runs 120 s, and measures the sets from outside: rate, spread, age since capture and the longest gap.
--- `faults` may have `loss`, a share of packets, and `dies`, a stream that is silent for 10 s.
function cluster.run(variant, faults)
  variant.streams = STREAMS
  local sync, packets = T.sync(variant), arrivals(faults or {})
  local figures = { sets = 0, spread = 0, max_spread = 0, age = 0, gap = 0 }
  local n, position, now = 0, 1, 0
  while packets[position] do
    local packet = packets[position]
    now = math.min(now + TICK, packet.time) -- The timer, or the next arrival.
    if now == packet.time then
      sync:push(packet.stream, packet.index, true, now)
      position = position + 1
    end
    repeat
      local set, _, oldest = sync:pull(n, now)
      if set then
        tally(figures, set, now)
      end
      n = oldest or (set and n + 1 or n)
    until not (set or oldest)
  end
  figures.rate, figures.spread, figures.age =
    figures.sets / SECONDS, figures.spread / figures.sets, figures.age / figures.sets
  return figures, sync:status()
end

return cluster
