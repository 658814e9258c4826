--- A channel written in Lua: how much redder than green and blue each pixel is.
local T = require("tectum")

local redness = T.channel("redness", function(frame)
  local image = frame.image
  return (image:plane("r") - image:plane("g"):max(image:plane("b"))):max(0)
end)

local results = T.gaze { channels = { "intensity", redness }, weights = { redness = 4 } }:run { saccades = 20 }
print(results)
T.expect("red things win", #results:where { channel = "redness" }.rows, ">=", 10)
