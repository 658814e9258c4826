--- Two Dynamixel X servos on one line, in Protocol 2.0.
local native = require("tectum.heads.native")

return native.declare("dynamixel", {
  baud = 57600,
  axis = function(index)
    return { id = { type = "integer", min = 0, max = 252, default = index, help = "The servo's id on the line." } }
  end,
  check = native.distinct("id"),
})
