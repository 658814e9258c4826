-- Microseconds for operations on images and maps, and for one frame of the overlay.
local T = require("tectum")
local painter = require("tectum.overlay").new()
local abs = math.abs

--- The best of several rounds; the first ones fill the caches.
---@param operation function
---@return number
local function microseconds(operation)
  local best = math.huge
  for _ = 1, 6 do
    local start, calls = T.clock(), 0
    repeat
      operation()
      calls = calls + 1
    until T.clock() - start > 0.025
    best = math.min(best, (T.clock() - start) / calls)
  end
  return 1e6 * best
end

local function contrast(out, a, b, width)
  for x = 0, width - 1 do
    out[x] = abs(a[x] - b[x]) / (a[x] + b[x] + 0.01)
  end
end

for _, size in ipairs { { 320, 240 }, { 1920, 1080 } } do
  local width, height = size[1], size[2]
  local a, b, out, cells = T.map(width, height) + 1, T.map(width, height) + 2, T.map(width, height), T.map(20, 15)
  a:set(100, 100, 5)
  cells:set(5, 5, 0.5)
  local image = T.image { width = width, height = height, format = "rgb", data = ("abc"):rep(width * height) }
  local path = {}
  for i = 1, 8 do
    path[i] = { x = T.random(0, width), y = T.random(0, height) }
  end
  local marks =
    { image = image, saliency = cells, scanpath = path, winner = path[8], fovea = true, caption = "saccade 37" }
  -- stylua: ignore
  local cases = {
    { "a + b", function() return a + b end },
    { "contrast by operators", function() return (a - b):abs() / (a + b + 0.01) end },
    { "contrast by apply", function() return out:apply(contrast, a, b) end },
    { "sum", function() return a:sum() end },
    { "peak", function() return a:peak() end },
    { "flip", function() return image:flip("x") end },
    { "overlay", function() return painter:draw(marks) end },
  }
  for _, case in ipairs(cases) do
    print(("%4dx%-4d %-22s %9.1f us"):format(width, height, case[1], microseconds(case[2])))
  end
end
