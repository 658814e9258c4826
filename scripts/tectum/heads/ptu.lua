--- A FLIR or Directed Perception pan-tilt unit.
local native = require("tectum.heads.native")

return native.declare("ptu", {
  baud = 9600,
  timeout = 0.1,
  fields = {
    reset = {
      type = "boolean",
      default = false,
      help = "Calibrate on opening and reconnecting. Both axes then sweep their whole travel, past min and max.",
    },
  },
})
