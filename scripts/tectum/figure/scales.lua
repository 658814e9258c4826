--- Scales turn values into shares of an axis, and choose its ticks.
local base = require("tectum.core.base")
local scales = {}

local SLACK = 1e-9

---@class tectum.Scale
---@field low number
---@field high number
---@field share fun(value: number): number 0 at `low`, 1 at `high`.
---@field ticks { value: number, label: string? }[] One without a label is minor.
---@field named boolean? The labels are names, and none may be left out.

--- The two Luas round `^` and logarithms to base 10 differently.
---@param exponent integer
---@return number
local function power_of_ten(exponent)
  return assert(tonumber("1e" .. base.format(exponent)))
end

---@param value number Positive.
---@return integer
local function decade(value)
  return math.floor(math.log(value) / math.log(10) + SLACK)
end

--- The value to the digit for 10^`last`, in the shorter of two notations if it is long.
---@param value number
---@param last integer
---@return string
local function tick_label(value, last)
  local label = base.format(value, math.min(math.max(-last, 0), 20))
  if value ~= 0 and (#label > 7 or last < -20) then
    local first = decade(math.abs(value))
    local digits = base.format(value / power_of_ten(first), math.min(math.max(first - last, 0), 20))
    local scientific = digits .. "e" .. base.format(first)
    label = (#scientific < #label or last < -20) and scientific or label
  end
  return (label:gsub("^0%.0+$", "0"):gsub("%-", "−"))
end

--- The least of 1, 2 and 5 times a power of ten that is at least `least`.
---@param least number
---@return number
function scales.round_step(least)
  local unit = power_of_ten(decade(least))
  for _, factor in ipairs({ 1, 2, 5 }) do
    if factor * unit >= least * (1 - SLACK) then
      return factor * unit
    end
  end
  return 10 * unit
end

---@param low number
---@param high number
---@param how { ticks: number, outward: boolean?, whole: boolean? } At most so many steps; whether the ends move out
--- to ticks; whether the ticks are whole numbers.
---@return tectum.Scale
function scales.linear(low, high, how)
  local size = math.max(math.abs(low), math.abs(high))
  if high - low <= math.max(size * 1e-12, 1e-300) then
    local pad = size > 1e-290 and math.max(size / 10, how.whole and 1 or 0) or 1
    low, high = low - pad, high + pad
  end
  local step = scales.round_step(math.max((high - low) / math.max(how.ticks, 2), how.whole and 1 or 0))
  if how.outward then
    low, high = math.floor(low / step + SLACK) * step, math.ceil(high / step - SLACK) * step
  end
  local ticks = {}
  for multiple = math.ceil(low / step - SLACK), math.floor(high / step + SLACK) do
    ticks[#ticks + 1] = { value = multiple * step, label = tick_label(multiple * step, decade(step)) }
  end
  local function share(value)
    return (value - low) / (high - low)
  end
  return { low = low, high = high, share = share, ticks = ticks }
end

--- Values at or below zero go to its foot.
---@param low number Positive.
---@param high number
---@param how { ticks: number, outward: boolean? }
---@return tectum.Scale
function scales.logarithmic(low, high, how)
  if how.outward then
    local unit = power_of_ten(decade(low))
    low = unit * (low >= 5 * unit and 5 or low >= 2 * unit and 2 or 1)
    high = scales.round_step(math.max(high, 2 * low))
  end
  local span = math.log(high) - math.log(low)
  local decades, ticks = span / math.log(10), {}
  local stride = math.ceil(decades / how.ticks)
  for exponent = decade(low), decade(high) do
    for factor = 1, stride > 1 and 1 or 9 do
      local value = factor * power_of_ten(exponent)
      local major = factor == 1 and exponent % stride == 0
        or (factor == 2 or factor == 5) and decades < 2.5
        or decades < 0.7
      if value >= low * (1 - SLACK) and value <= high * (1 + SLACK) and (major or stride < 5) then
        ticks[#ticks + 1] = { value = value, label = major and tick_label(value, exponent) or nil }
      end
    end
  end
  local function share(value)
    return value > 0 and (math.log(value) - math.log(low)) / span or 0
  end
  return { low = low, high = high, share = share, ticks = ticks }
end

--- Names at 1, 2, 3 and so on.
---@param names string[]
---@return tectum.Scale
function scales.named(names)
  local count, ticks = math.max(#names, 1), {}
  for i, name in ipairs(names) do
    ticks[i] = { value = i, label = name }
  end
  local function share(value)
    return (value - 0.5) / count
  end
  return { low = 0.5, high = count + 0.5, share = share, ticks = ticks, named = true }
end

return scales
