--- Where the default frame's time goes, and how far each stage is from its floor.
local base = require("tectum.core.base")
local results = require("tectum.results")
local saliency = require("tectum.saliency")
local uv = require("luv")
local stages = {}

local FRAMES = 400
local LANES = { sse2 = 4, neon = 4, avx2 = 8, avx512 = 16 }
local VECTORS_PER_CYCLE = 4

-- In the order of tec_stage. The arithmetic operations for each working pixel are an estimate from the kernels' loops,
-- without loads and stores. A fused multiply-add counts as one, and an operation on 16 bits as a half.
local STAGES = {
  { name = "left eye", operations = 16 },
  { name = "right eye", operations = 4 },
  { name = "disparity", operations = 62 },
  { name = "motion", operations = 36 },
  { name = "orientation", operations = 55 },
  { name = "contrast", operations = 58 },
}

local function median_seconds(clip)
  local values = saliency.schema:resolve {}
  local stage, rows, medians = saliency.new_stage(clip[1].image, values, saliency.selected(values)), {}, {}
  for i = 1, FRAMES do
    stage:update(clip[i % #clip + 1], values.weights)
    rows[i] = {}
    for position, seconds in ipairs(stage.core:seconds()) do
      rows[i][STAGES[position].name] = seconds
    end
  end
  for position, part in ipairs(STAGES) do
    medians[position] = results.new(rows):median(part.name)
  end
  return medians
end

---@param clip { image: tectum.Image, right: tectum.Image }[] Of 320x240.
function stages.print(clip)
  local operations_per_us = uv.cpu_info()[1].speed * VECTORS_PER_CYCLE * LANES[base.isa]
  print(("\n%-15s %10s %10s %10s"):format("stage", "tectum us", "floor us", "distance"))
  for position, seconds in ipairs(median_seconds(clip)) do
    local floor_us = STAGES[position].operations * 320 * 240 / operations_per_us
    local us = 1e6 * seconds
    print(("%-15s %10.0f %10.0f %9.1fx"):format(STAGES[position].name, us, floor_us, us / floor_us))
  end
end

return stages
