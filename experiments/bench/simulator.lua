-- Times the simulated camera alone, in processor time. Usage: simulator.lua [PANORAMA]
local T = require("tectum")

local FRAMES = 600

for _, case in ipairs({ { false, true }, { false, 0.3 }, { true, true } }) do
  local faults, movers = case[1], case[2]
  local head = T.head({ "sim", faults = faults })
  local opened = os.clock()
  local camera = T.camera({ "sim", scene = arg[1], movers = movers, faults = faults, head = head })
  camera:read()
  local first = os.clock() - opened

  -- Tours the head's whole range, with a new goal once in so many frames. Returns ms a frame.
  local function tour(every)
    local start = os.clock()
    for i = 1, FRAMES do
      if i % every == 0 then
        head:move({ pan = 60 * math.sin(0.07 * i), tilt = 30 * math.sin(0.113 * i) })
      end
      camera:read()
    end
    return 1000 * (os.clock() - start) / FRAMES
  end

  local cold = tour(1)
  local turning = tour(1)
  local painting, resting = math.max(0, cold - turning) * FRAMES, tour(FRAMES + 1)
  local report =
    "faults %-5s movers %-4s  first frame %3.0f ms, painting the rest %3.0f ms, turning %.2f ms, at rest %.2f ms"
  print(report:format(tostring(faults), tostring(movers), 1000 * first, painting, turning, resting))
end
