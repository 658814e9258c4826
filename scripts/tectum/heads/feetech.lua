--- Two Feetech STS servos on one line.
local native = require("tectum.heads.native")

return native.declare("feetech", {
  baud = 1000000,
  axis = function(index)
    return { id = { type = "integer", min = 0, max = 253, default = index, help = "The servo's id on the line." } }
  end,
  check = native.distinct("id"),
})
