--- A pan-tilt webcam.
local native = require("tectum.heads.native")

return native.declare("uvc", {
  fields = {
    device = { type = "string", required = true, help = "The camera's own device, such as /dev/video0." },
    settle = {
      type = "number",
      min = 0,
      max = 10,
      default = 0.3,
      help = "Seconds that a move takes beyond its distance over the speed.",
    },
  },
  axis = function()
    local help = "How fast it turns by itself, degrees a second. It cannot be told, nor say when it has arrived."
    return { speed = { type = "number", min = 0.1, max = 2000, default = 40, help = help } }
  end,
})
