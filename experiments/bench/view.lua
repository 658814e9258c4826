--- What the live view costs the loop's thread for each frame: with no viewer, and with one watching and one stalled.
local T = require("tectum")
local base = require("tectum.core.base")
local live_view = require("tectum.live_view")
local services = require("tectum.services")
local uv = require("luv")

local SECONDS = 4

--- Prints the median time from the last frame handler before the view's to the first after it.
---@param title string
---@param width integer
---@param height integer
---@param is_watched boolean
local function measure(title, width, height, is_watched)
  local g = T.gaze { camera = { "sim", width = width, height = height, realtime = true, drops = 0 }, head = "sim" }
  local times, start = {}, 0
  g:on("frame", function()
    start = T.clock()
  end)
  local url = live_view.serve()
  g:on("frame", function()
    times[#times + 1] = T.clock() - start
  end)
  local viewers = {}
  for position, rate in ipairs(is_watched and { "1G", "1" } or {}) do
    local args = { "-s", "--noproxy", "*", "--limit-rate", rate, url .. "frame?after=[0-9999]" }
    viewers[position] = assert(uv.spawn("curl", { args = args }, function() end))
  end
  g:run { seconds = SECONDS }
  for _, viewer in ipairs(viewers) do
    viewer:kill("sigterm")
    viewer:close()
  end
  uv.run("nowait")
  services.close()
  table.sort(times)
  local median_ms = base.format(1000 * times[math.ceil(#times / 2)], 3)
  print(("%-28s %9s ms a frame, over %d frames"):format(title, median_ms, #times))
end

measure("320x240, no viewer", 320, 240, false)
measure("320x240, two viewers", 320, 240, true)
measure("640x480, two viewers", 640, 480, true)
