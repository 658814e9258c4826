--- Two Dynamixel X servos on one line, in Protocol 2.0.
local native = require("tectum.heads.native")

return native.declare("dynamixel", {
  baud = 57600,
  axis = function(index)
    return {
      id = { type = "integer", min = 0, max = 252, default = index, help = "The servo's id on the line." },
      acceleration = {
        type = "number",
        min = 22,
        max = 1e5,
        default = 2000,
        help = "How hard the servo speeds up and brakes, its degrees a second squared.",
      },
    }
  end,
  check = native.distinct("id"),
})
