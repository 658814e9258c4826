--- Means, medians and their 95% bootstrap intervals.
local resample = require("tectum.core.bootstrap").means
local statistics = {}

local TAIL = 0.025 -- Of the bootstrap distribution, beyond each end of an interval.
local RESAMPLES = 2000

---@param values number[]
---@return number
function statistics.sum(values)
  local sum = 0.0
  for i = 1, #values do
    sum = sum + values[i]
  end
  return sum
end

---@param values number[]
---@return number? mean nil over no values.
function statistics.mean(values)
  return #values > 0 and statistics.sum(values) / #values or nil
end

--- Sorts `values` in place.
---@param values number[]
---@return number? median nil over no values.
function statistics.median(values)
  table.sort(values)
  local low, high = values[math.floor((#values + 1) / 2)], values[math.floor(#values / 2) + 1]
  return low and (low == high and low or low / 2 + high / 2)
end

--- The interval of the mean over all rows, from resampling whole trials. One trial gives none.
---@param sums number[] Of each trial's values.
---@param counts integer[]
---@param seed integer
---@return number? low
---@return number? high
function statistics.mean_interval(sums, counts, seed)
  if #sums > 1 and math.abs(statistics.sum(sums)) < math.huge then
    return resample(sums, counts, RESAMPLES, math.floor(TAIL * RESAMPLES), seed)
  end
end

--- The chance of at least `least` successes in `n` tries that each succeed with chance `p`, for 0 < p < 1.
---@param least integer
---@param n integer
---@param p number
---@return number
local function binomial_tail(least, n, p)
  local log_term, below = n * math.log(1 - p), 0
  for successes = 0, least - 1 do
    below = below + math.exp(log_term)
    log_term = log_term + math.log((n - successes) / (successes + 1) * p / (1 - p))
  end
  return 1 - below
end

--- The interval of the median of `n` sorted values runs from this rank to the same rank from the top.
--- No resampling is needed: a resample's median is at most the k-th value when half its draws are among the first k.
---@param n integer
---@return integer
function statistics.median_interval_rank(n)
  local half = math.ceil(n / 2)
  local rank = half
  while rank > 1 and binomial_tail(half, n, (rank - 1) / n) >= TAIL do
    rank = rank - 1
  end
  return rank
end

return statistics
