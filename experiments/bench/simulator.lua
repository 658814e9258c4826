-- Times the simulated camera alone. Usage: simulator.lua [PANORAMA]
local T = require("tectum")
local cameras = require("tectum.cameras.sim")

local FRAMES, FIXATION = 600, 50

for _, movers in ipairs { true, 0.3 } do
  local pose = { pan = 0, tilt = 0 }
  local head = {
    pose = function()
      return pose
    end,
  }
  local opened = T.clock()
  local camera = cameras.new { scene = arg[1], movers = movers, head = head }
  camera:read()
  local first = T.clock() - opened

  -- Tours the head's whole range, turning once in so many frames. Returns ms a frame.
  local function tour(every)
    local start = T.clock()
    for i = 1, FRAMES do
      if i % every == 0 then
        pose = { pan = 60 * math.sin(0.07 * i), tilt = 30 * math.sin(0.113 * i) }
      end
      camera:read()
    end
    return 1000 * (T.clock() - start) / FRAMES
  end

  local cold = tour(1)
  local turning = tour(1)
  local report = "movers = %-4s  first frame %3.0f ms, painting the rest %3.0f ms, turning %.2f ms, fixating %.2f ms"
  print(report:format(tostring(movers), 1000 * first, math.max(0, cold - turning) * FRAMES, turning, tour(FIXATION)))
end
