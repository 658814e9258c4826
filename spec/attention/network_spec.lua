local T = require("tectum")
local network = require("tectum.core.network")
local view = require("tectum.view")
local generator = require("tectum.core.base").generator

local SETTINGS = require("tectum.attention").schema:resolve()

-- Gaussian peaks of one cell, at least four cells apart.
local function layout(heights, scale, random)
  local peaks, map = {}, T.map(20, 15)
  while #peaks < #heights do
    local peak, clear = { x = random(1, 18), y = random(1, 13) }, true
    for _, other in ipairs(peaks) do
      clear = clear and view.distance(peak, other) >= 4
    end
    peaks[#peaks + 1] = clear and peak or nil
  end
  for y = 0, 14 do
    for x = 0, 19 do
      local value = 0
      for i, peak in ipairs(peaks) do
        value = value + scale * heights[i] * math.exp(-view.distance(peak, { x = x, y = y }) ^ 2 / 2)
      end
      map:set(x, y, value)
    end
  end
  return map, peaks
end

local function firings(map, seconds, fps)
  local net, fired = network.new(20, 15), {}
  for frame = 1, seconds * (fps or 30) do
    local cell = net:step(map, 1 / (fps or 30), SETTINGS)
    fired[#fired + 1] = cell and { x = cell.x, y = cell.y, time = frame / (fps or 30) }
  end
  return fired
end

describe("the winner-take-all network", function()
  it("visits peaks in order of height at any contrast, then returns to the first", function()
    local random = generator(1)
    for _ = 1, 100 do
      local map, peaks = layout({ 1, 0.85, 0.7, 0.55, 0.4 }, random(0.05, 1), random)
      local fired = firings(map, 3)
      for i, peak in ipairs({ peaks[1], peaks[2], peaks[3], peaks[4], peaks[5], peaks[1] }) do
        assert.near(0, view.distance(fired[i], peak), 1)
      end
      assert.near(0.16, fired[1].time, 0.05)
      assert.near(2.2, fired[6].time - fired[1].time, 0.2)
    end
  end)

  it("picks the highest peak when it leads by 15%", function()
    local random = generator(2)
    for _ = 1, 200 do
      local map, peaks = layout({ 1, 0.85, 0.85, 0.85 }, 0.5, random)
      assert.near(0, view.distance(firings(map, 0.3)[1], peaks[1]), 1)
    end
  end)

  for _, fps in ipairs({ 10, 30, 120 }) do
    it(("returns to a lone peak as its inhibition fades, at %d frames a second"):format(fps), function()
      local fired = firings(layout({ 1 }, 0.5, generator(3)), 20, fps)
      assert.near(0.86, (fired[#fired].time - fired[2].time) / (#fired - 2), 0.12)
    end)
  end

  it("never fires on nothing", function()
    assert.same({}, firings(T.map(20, 15), 10))
  end)

  it("carries its activity along in a slow turn", function()
    local map, peaks = layout({ 1 }, 0.5, generator(4))
    local net = network.new(20, 15)
    assert.is_nil(net:step(map, 0.03, SETTINGS))
    net:shift { x = peaks[1].x > 10 and -3 or 3, y = 0 }
    local cell = net:step(T.map(20, 15), 0.3, { gamma = 0.99, hold = 0, inhibition = 5 })
    assert.near(3, math.abs(cell.x - peaks[1].x), 0.3)
  end)
end)
