--- Scores T.disparity and T.flow on Middlebury pairs, beside reference figures for OpenCV.
---
---     tectum run experiments/matching.lua -- DATA
---
--- DATA/stereo/NAME has left.png, right.png and disparity.png (16 bit, px times 256, 0 where unknown).
--- DATA/flow/NAME has frame10.png, frame11.png and flow10.flo.
local T = require("tectum")
local data = assert(arg[1], "name the data folder")

local STEREO = { { name = "tsukuba", max = 16, peer = 14.0 }, { name = "cones", max = 64, peer = 19.5 } }
local FLOW = { { name = "rubberwhale", peer = 0.36 }, { name = "dimetrodon", peer = 0.94 } }

--- Raw values as a map, by way of a .npy file.
---@param bytes string
---@param dtype string
---@param width integer
---@param height integer
---@return tectum.Map
local function map_of(bytes, dtype, width, height)
  local header = ("{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d), }\n"):format(dtype, height, width)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  file:write("\147NUMPY\1\0", string.char(#header, 0), header, bytes)
  file:close()
  local map = T.map(path)
  os.remove(path)
  return map
end

--- The share of pixels with a known truth that are unknown or off by over 1 px, right of the search margin.
---@param pair table
---@return number percent
local function bad_pixels(pair)
  local folder = ("%s/stereo/%s/"):format(data, pair.name)
  local found = T.disparity(T.image(folder .. "left.png"), T.image(folder .. "right.png"), { max = pair.max })
  -- T.image keeps 8 bits, which would round the truth to whole pixels.
  local quoted = "'file:" .. (folder .. "disparity.png"):gsub("'", "'\\''") .. "'"
  local pipe = assert(io.popen("ffmpeg -nostdin -v error -i " .. quoted .. " -f rawvideo -pix_fmt gray16le -"))
  local truth = map_of(pipe:read("*a"), "<u2", found.width, found.height) / 256
  pipe:close()
  local scored = { x = pair.max, y = 0, width = found.width - pair.max, height = found.height }
  local known = truth:above(0):crop(scored)
  return 100 * ((found - truth):abs():above(1):crop(scored) * known):sum() / known:sum()
end

--- The mean length of the flow's error, over the pixels with a known truth.
---@param pair table
---@return number px
local function endpoint_error(pair)
  local folder = ("%s/flow/%s/"):format(data, pair.name)
  local u, v = T.flow(T.image(folder .. "frame10.png"), T.image(folder .. "frame11.png"))
  local file = assert(io.open(folder .. "flow10.flo", "rb"))
  local truth = map_of(file:read("*a"):sub(13), "<f4", 2 * u.width, u.height)
  file:close()
  local sum, count = 0, 0
  for y = 0, u.height - 1 do
    for x = 0, u.width - 1 do
      local error = math.sqrt((u:get(x, y) - truth:get(2 * x, y)) ^ 2 + (v:get(x, y) - truth:get(2 * x + 1, y)) ^ 2)
      if error < 1e8 then
        sum, count = sum + error, count + 1
      end
    end
  end
  return sum / count
end

for _, pair in ipairs(STEREO) do
  T.expect(pair.name .. ": % of bad pixels, against StereoBM", bad_pixels(pair), "<=", pair.peer)
end
for _, pair in ipairs(FLOW) do
  T.expect(pair.name .. ": mean error in px, against Farneback", endpoint_error(pair), "<=", pair.peer)
end
