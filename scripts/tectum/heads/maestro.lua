--- Two hobby servos on a Pololu Maestro.
local errors = require("tectum.errors")
local native = require("tectum.heads.native")

---@param default number
---@param help string
---@return tectum.Setting
local function pulse_width(default, help)
  return { type = "number", min = 64, max = 4080, default = default, help = help }
end

return native.declare("maestro", {
  baud = 9600,
  fields = {
    lag = {
      type = "number",
      min = 0,
      max = 5,
      default = 0.25,
      help = "How long the servos take to come to rest once their pulses stop changing, seconds.",
    },
    address = {
      type = "integer",
      min = 0,
      max = 127,
      off = true,
      default = false,
      help = "The Maestro's device number, where several share a line or its UART must detect the baud rate.",
    },
    crc = { type = "boolean", default = false, help = "Whether the Maestro is set to expect a CRC byte." },
  },
  axis = function(index)
    return {
      channel = { type = "integer", min = 0, max = 23, default = index - 1, help = "The servo's channel." },
      us_per_degree = {
        type = "number",
        min = 0.5,
        max = 100,
        default = 10,
        help = "Microseconds of pulse for each degree. It differs between servos: measure it.",
      },
      min_us = pulse_width(992, "The shortest pulse that the Maestro allows on this channel, microseconds."),
      max_us = pulse_width(2000, "The longest pulse that the Maestro allows on this channel, microseconds."),
    }
  end,
  check = function(values, name)
    native.distinct("channel")(values, name)
    for _, axis in ipairs({ "pan", "tilt" }) do
      local shortest, longest = values[axis].min_us, values[axis].max_us
      if shortest >= longest then
        errors.usage("%s: %s.min_us must be below max_us, not %s and %s", name, axis, shortest, longest)
      end
    end
    values.addressed = values.address ~= false
  end,
})
