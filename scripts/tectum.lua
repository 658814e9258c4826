--- tectum: where to look, and learning to look there. Each part loads on first use.
require("tectum.image") -- Every part hands out images and maps, which need their methods.
require("tectum.map")

--- Public name -> module and function.
local PARTS = {
  attention = { "tectum.attention", "new" },
  camera = { "tectum.camera", "new" },
  channel = { "tectum.channel", "new" },
  clock = { "tectum.runs.current", "clock" },
  correlate = { "tectum.correlate", "correlate" },
  disparity = { "tectum.matching", "disparity" },
  expect = { "tectum.expect", "check" },
  flow = { "tectum.matching", "flow" },
  gaze = { "tectum.gaze", "new" },
  head = { "tectum.head", "new" },
  help = { "tectum.help", "print" },
  image = { "tectum.image", "new" },
  learner = { "tectum.learner", "new" },
  map = { "tectum.map", "new" },
  metrics = { "tectum.metrics", "score" },
  output = { "tectum.runs.current", "output" },
  random = { "tectum.runs.current", "random" },
  range = { "tectum.tables", "range" },
  replay = { "tectum.saccade_log", "replay" },
  saliency = { "tectum.saliency", "of_picture" },
  serial = { "tectum.serial", "open" },
  sweep = { "tectum.sweep", "run" },
  sync = { "tectum.sync", "new" },
  target = { "tectum.target", "new" },
}

---@class tectum
local tectum = {}

return setmetatable(tectum, {
  parts = PARTS,
  __index = function(_, name)
    local part = PARTS[name]
    if part then
      tectum[name] = require(part[1])[part[2]]
      return tectum[name]
    end
  end,
})
