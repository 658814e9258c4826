-- Times each learner's `observe` on a simulated head that aims at random pixels. Usage: learners.lua [PANORAMA]
local T = require("tectum")
local heads = require("tectum.head")
local results = require("tectum.results")

local SACCADES, FIRST = 100, 10

--- A row for each saccade, with the milliseconds that learning from it took.
local function time(name, width, height)
  local head = T.head { "sim", faults = false }
  local camera =
    T.camera { "sim", scene = arg[1], width = width, height = height, stereo = false, faults = false, head = head }
  local learner = T.learner { name, width = width, height = height, limits = head.limits }
  local function fixate()
    return { camera:read().image, camera:read().image }
  end
  local rows, before = {}, fixate()
  for n = 1, SACCADES do
    local point, from = { x = T.random(0.1, 0.9) * width, y = T.random(0.1, 0.9) * height }, head:pose()
    head:move(heads.clamp(head.limits, learner:aim(point, from)))
    head:wait()
    local saccade = { point = point, from = from, to = head:pose(), before = before, after = fixate() }
    local start = T.clock()
    learner:observe(saccade)
    rows[n], before = { n = n, ms = 1000 * (T.clock() - start) }, saccade.after
  end
  return results.new(rows)
end

print(("%-10s %-9s %9s %9s %12s"):format("learner", "size", "median ms", "mean ms", "first ten ms"))
for _, name in ipairs { "geometric", "rodemann" } do
  for _, size in ipairs { { 160, 120 }, { 348, 256 }, { 640, 480 }, { 1280, 720 } } do
    local times = time(name, size[1], size[2])
    local median, mean, first = times:median("ms"), times:mean("ms"), times:where({ n = T.range(FIRST) }):mean("ms")
    print(("%-10s %-9s %9.2f %9.2f %12.2f"):format(name, table.concat(size, "x"), median, mean, first))
  end
end
