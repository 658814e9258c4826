--- A pan-tilt camera that speaks Sony's VISCA.
local errors = require("tectum.errors")
local native = require("tectum.heads.native")
local tables = require("tectum.tables")

--- Degrees a second for each speed code, in equal steps. Where only the top speed is known this errs on the slow
--- side, as real steps start small and grow.
---@param codes integer
---@param top number
---@return number[]
local function even_speeds(codes, top)
  local speeds = {}
  for code = 1, codes do
    speeds[code] = top * code / codes
  end
  return speeds
end

local D100_TILT = { 2, 2.4, 3, 3.7, 4.7, 6.1, 7.4, 9.1, 11, 14, 18, 22, 27, 34, 42, 52, 65, 81, 100, 125 }
local D100_PAN = tables.merge(D100_TILT, { [21] = 155, [22] = 190, [23] = 240, [24] = 300 })

---@param min integer
---@param max integer
---@param counts_per_degree number Negative where counts rise to the left.
---@param speeds number[]
---@return table
local function axis(min, max, counts_per_degree, speeds)
  return { min = min, max = max, counts_per_degree = counts_per_degree, speeds = speeds }
end

local D30 = { pan = axis(-880, 880, 8.8, even_speeds(24, 80)), tilt = axis(-300, 300, 12, even_speeds(20, 50)) }
local D100 = { pan = axis(-1440, 1440, 14.4, D100_PAN), tilt = axis(-360, 360, 14.4, D100_TILT) }
local D80 = {
  pan = axis(-7707, 7707, 136 / 3, even_speeds(24, 100)),
  tilt = axis(-907, 4080, 136 / 3, even_speeds(20, 90)),
}
local BRC = {
  pan = axis(-35416, 35416, -208.32, even_speeds(24, 60)),
  tilt = axis(-6250, 18749, 208.32, even_speeds(24, 60)),
  pan_nibbles = 5,
}

local MODELS = {
  ["evi-d30"] = D30,
  ["evi-d31"] = D30,
  ["evi-d70"] = {
    pan = axis(-2267, 2267, 40 / 3, even_speeds(24, 100)),
    tilt = axis(-400, 1200, 40 / 3, even_speeds(23, 90)),
  },
  ["evi-d80"] = D80,
  ["evi-d90"] = D80,
  ["evi-d100"] = D100,
  ["evi-hd1"] = D100,
  ["srg-300h"] = {
    pan = axis(-8704, 8704, 51.2, even_speeds(24, 100)),
    tilt = axis(-1024, 4608, 51.2, even_speeds(20, 90)),
  },
  ptzoptics = {
    pan = axis(-2448, 2448, 14.4, even_speeds(24, 100)),
    tilt = axis(-432, 1296, 14.4, even_speeds(20, 70)),
  },
  ["brc-300"] = BRC,
  ["brc-h700"] = BRC,
}

--- The fastest code that keeps to a speed, or 0.
---@param speeds number[]
---@param speed number
---@return integer
local function speed_code(speeds, speed)
  local code = #speeds
  while code > 0 and speeds[code] > speed do
    code = code - 1
  end
  return code
end

--- Adds what the driver needs to know of the model.
---@param values table
---@param name string
local function apply_model(values, name)
  local model = MODELS[values.model]
  values.pan_nibbles = model.pan_nibbles or 4
  for _, key in ipairs({ "pan", "tilt" }) do
    local own, known = values[key], model[key]
    own.counts_per_degree, own.min_count, own.max_count = known.counts_per_degree, known.min, known.max
    if values.flipped then
      own.min_count, own.max_count = -known.max, -known.min
    end
    own.speed_code = speed_code(known.speeds, own.speed / own.scale)
    if own.speed_code == 0 then
      local slowest = math.ceil(known.speeds[1] * own.scale)
      errors.usage("%s: %s.speed must be at least %s for this model, not %s", name, key, slowest, own.speed)
    end
  end
end

return native.declare("visca", {
  baud = 9600,
  timeout = 0.1,
  fields = {
    model = {
      type = "choice",
      choices = tables.keys(MODELS),
      required = true,
      help = "The camera's model, which gives its scale, travel and speeds.",
    },
    address = { type = "integer", min = 1, max = 7, default = 1, help = "The camera's place in a daisy chain." },
    flipped = {
      type = "boolean",
      default = false,
      help = "Whether its image flip is on, which mirrors the tilt range.",
    },
  },
  check = apply_model,
})
