--- What is timed. Each case names the peer's case that does the same job, and makes a function of one frame.
local T = require("tectum")

local FPS, PATCH = 30, 51

local function attend(settings, stereo)
  return function()
    local attention, steps = T.attention(settings), 0
    return function(frame)
      steps = steps + 1
      attention:step { image = frame.image, right = stereo and frame.right or nil, time = steps / FPS }
    end
  end
end

--- Looks for the center of the right picture in the left one.
local function correlate(clip)
  local patches = {}
  for _, frame in ipairs(clip) do
    local x, y = math.floor((frame.right.width - PATCH) / 2), math.floor((frame.right.height - PATCH) / 2)
    patches[frame] = frame.right:crop { x = x, y = y, width = PATCH, height = PATCH }
  end
  return function(frame)
    T.correlate(frame.image, patches[frame]):peak()
  end
end

local default = attend({ threads = 1 }, true)
local native = attend({ threads = 1, resolution = "native" }, true)
local two_threads = attend({ threads = 2, resolution = "native" }, true)
local itti = attend({ threads = 1, model = "itti" }, false)

local function viewing()
  return function(frame)
    T.saliency(frame.image, { model = "viewing" })
  end
end

return {
  { name = "attention", peer = "shortcut", width = 320, height = 240, prepare = default, stages = true },
  { name = "resampled", peer = "shortcut", width = 348, height = 256, prepare = default },
  { name = "native-480", peer = "shortcut", width = 640, height = 480, prepare = native },
  { name = "native-720", peer = "shortcut", width = 1280, height = 720, prepare = native },
  { name = "native-1080", peer = "shortcut", width = 1920, height = 1080, prepare = native },
  { name = "threads-720", peer = "shortcut", width = 1280, height = 720, prepare = two_threads, elapsed = true },
  { name = "itti", peer = "itti", width = 320, height = 240, prepare = itti },
  { name = "viewing", peer = "itti", width = 640, height = 480, prepare = viewing },
  { name = "correlate-gray", peer = "ccorr", width = 348, height = 256, format = "gray", prepare = correlate },
  { name = "correlate-rgb", peer = "ccorr-rgb", width = 348, height = 256, prepare = correlate },
}
