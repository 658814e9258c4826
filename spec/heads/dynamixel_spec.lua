require("spec.support.conformance")({ protocol = "dynamixel", head = { "dynamixel" }, step = 360 / 4096 })
