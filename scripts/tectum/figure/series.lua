--- Turns rows into the named series of points that a chart shows, in time linear in the rows.
local base = require("tectum.core.base")
local cells = require("tectum.results.cells")
local errors = require("tectum.errors")
local groups = require("tectum.results.groups")
local scales = require("tectum.figure.scales")
local statistics = require("tectum.results.statistics")
local style = require("tectum.figure.style")
local series = {}

local MAX_GROUPS = 100 -- Of series, panels, or names on an axis.
local MAX_LINE_POINTS, AUTOMATIC_BINS = 1000, 400
local LARGEST = 1e300 -- Differences of larger numbers could overflow.

--- A cell's number, if it can be drawn.
---@param row table
---@param column string
---@return number?
function series.number(row, column)
  local value = cells.number(row, column, "plot")
  return value and math.abs(value) < LARGEST and value + 0.0 or nil
end

--- Text stands for itself; any other value needs its column's name to be understood.
---@param row table
---@param columns string[]
---@return string
local function group_name(row, columns)
  local parts = {}
  for i, column in ipairs(columns) do
    local value = row[column]
    local speaks = type(value) == "table" or type(value) == "string" and value ~= ""
    parts[i] = value == nil and "no " .. column or (speaks and "" or column .. " = ") .. cells.label(value)
  end
  return table.concat(parts, ", ")
end

---@param count integer
---@param columns string[]
local function check_count(count, columns)
  if count > MAX_GROUPS then
    local template = "plot: %s has over %s different values, too many to tell apart; select some with `where`"
    errors.usage(template, table.concat(columns, " with "), MAX_GROUPS)
  end
end

--- The rows of each value of `by`, with a name and a look.
---@param results tectum.Results
---@param by string[]
---@return { name: string, look: tectum.Look, rows: table[] }[]
function series.split(results, by)
  local split, named = results:split("plot", by), {}
  check_count(#split, by)
  for i, rows in ipairs(split) do
    named[i] = { name = group_name(rows[1], by), look = style.look(i), rows = rows }
  end
  return named
end

---@class tectum.Positions Where rows go along x.
---@field of fun(row: table): number?
---@field names string[]? Those at 1, 2, 3 and so on, unless x is a number line.
---@field low number
---@field high number
---@field whole boolean? Every value is a whole number.
---@field bin number? The width of the bins.

--- A place for each value: in order of first appearance, unless all are numbers.
---@param rows table[]
---@param column string?
---@return tectum.Positions
local function named_positions(rows, column)
  local values, places, all_numbers = {}, {}, true
  for _, group in ipairs(groups.split(rows, { column })) do
    local value = column and group[1][column]
    if value ~= nil and value == value then
      values[#values + 1], all_numbers = value, all_numbers and type(value) == "number"
      check_count(#values, { column })
    end
  end
  if all_numbers then
    table.sort(values)
  end
  local names = {}
  for i, value in ipairs(values) do
    places[groups.key(value)], names[i] = i, cells.label(value)
  end
  local function place_of(row)
    return column == nil and 1 or places[groups.key(row[column])]
  end
  return { of = place_of, names = names, low = 1, high = #names }
end

--- Numbers go on a number line. Anything else, and everything if `named`, gets a named place.
---@param rows table[]
---@param column string?
---@param named boolean
---@return tectum.Positions
function series.positions(rows, column, named)
  if named or not column then
    return named_positions(rows, column)
  end
  local low, high, whole = math.huge, -math.huge, true
  for _, row in ipairs(rows) do
    if row[column] ~= nil and type(row[column]) ~= "number" then
      return named_positions(rows, column)
    end
    local value = series.number(row, column)
    if value then
      low, high, whole = math.min(low, value), math.max(high, value), whole and value % 1 == 0
    end
  end
  local function place_of(row)
    return series.number(row, column)
  end
  return { of = place_of, low = low <= high and low or 0, high = low <= high and high or 1, whole = whole }
end

--- How many different places the rows have, counted up to one more than a line can show.
---@param rows table[]
---@param positions tectum.Positions
---@return integer
local function count_places(rows, positions)
  local seen, count = {}, 0
  for _, row in ipairs(rows) do
    local x = positions.of(row)
    if x and not seen[x] then
      seen[x], count = true, count + 1
      if count > MAX_LINE_POINTS then
        break
      end
    end
  end
  return count
end

--- A line needs bins when it has too many points to show, or when its trials have theirs at different places,
--- as times are, so that there is nothing to take a median over.
---@param list { rows: table[] }[]
---@param axes string[]
---@param positions tectum.Positions
---@return integer? bins
local function bins_needed(list, axes, positions)
  local bins
  for _, one in ipairs(list) do
    local all, longest = count_places(one.rows, positions), 0
    for _, trial in ipairs(groups.split(one.rows, axes)) do
      longest = math.max(longest, count_places(trial, positions))
    end
    if all > MAX_LINE_POINTS or longest > 1 and all > 1.5 * longest then
      bins = math.min(bins or AUTOMATIC_BINS, longest > 1 and longest or AUTOMATIC_BINS)
    end
  end
  return bins
end

--- Moves each place to the middle of its bin, if bins are asked for or needed.
---@param positions tectum.Positions
---@param list { rows: table[] }[]
---@param axes string[]
---@param width number?
function series.bin(positions, list, axes, width)
  if positions.names then
    return
  end
  local span, exact = positions.high - positions.low, positions.of
  local bins = not width and bins_needed(list, axes, positions)
  width = bins and scales.round_step(math.max(span / bins, positions.whole and 1 or 1e-300)) or width
  if not width then
    return
  elseif span / width > 10 * MAX_LINE_POINTS then
    errors.usage("plot: a bin of %s is too narrow for x from %s to %s", width, positions.low, positions.high)
  end
  -- Whole numbers fall into 1 to 10, 11 to 20, and so on from the first.
  local start = positions.whole and width % 1 == 0 and positions.low - 0.5 or math.floor(positions.low / width) * width
  positions.bin = width
  function positions.of(row)
    local x = exact(row)
    return x and math.min(start + (math.floor((x - start) / width) + 0.5) * width, positions.high)
  end
end

---@class tectum.ChartPoint
---@field x number
---@field y number The median of `means`.
---@field means number[] Of each trial's rows there, sorted.
---@field low number? With `high`, the median's 95% bootstrap interval.
---@field high number?

---@class tectum.Tally What went into a chart, for its notes.
---@field missing integer Rows that could not be drawn.
---@field pooled boolean? Some trial had several rows at one place.
---@field fewest integer? Trials at a point.
---@field most integer?

--- Adds one trial's mean at each of its places to `means`.
---@param means table<number, number[]>
---@param trial table[]
---@param positions tectum.Positions
---@param column string
---@param tally tectum.Tally
local function add_trial(means, trial, positions, column, tally)
  local sums, counts = {}, {}
  for _, row in ipairs(trial) do
    local x, y = positions.of(row), series.number(row, column)
    if x and y then
      sums[x], counts[x] = (sums[x] or 0) + y, (counts[x] or 0) + 1
    else
      tally.missing = tally.missing + 1
    end
  end
  for x, sum in pairs(sums) do
    means[x] = means[x] or {}
    table.insert(means[x], sum / counts[x])
    tally.pooled = tally.pooled or counts[x] > 1
  end
end

--- The median over trials at each place, from left to right.
---@param rows table[]
---@param axes string[]
---@param positions tectum.Positions
---@param column string
---@param tally tectum.Tally
---@return tectum.ChartPoint[]
function series.over_trials(rows, axes, positions, column, tally)
  local means, points, ranks = {}, {}, {}
  for _, trial in ipairs(groups.split(rows, axes)) do
    add_trial(means, trial, positions, column, tally)
  end
  for x, values in pairs(means) do
    local point, count = { x = x, y = statistics.median(values), means = values }, #values
    if count > 1 then
      ranks[count] = ranks[count] or statistics.median_interval_rank(count)
      point.low, point.high = values[ranks[count]], values[count + 1 - ranks[count]]
    end
    points[#points + 1] = point
    tally.fewest, tally.most = math.min(tally.fewest or count, count), math.max(tally.most or count, count)
  end
  table.sort(points, function(a, b)
    return a.x < b.x
  end)
  return points
end

--- Says what the points of a line or the bars stand for.
---@param sheet tectum.Sheet
---@param tally tectum.Tally
---@param positions tectum.Positions
---@param interval string What shows the interval.
function series.explain(sheet, tally, positions, interval)
  local bins = positions.bin and " in bins of " .. cells.rounded(positions.bin) or ""
  if tally.most and tally.most > 1 then
    local count = (tally.fewest < tally.most and base.format(tally.fewest) .. " to " or "") .. base.format(tally.most)
    local of = (tally.pooled or positions.bin) and " trials' means" .. bins or " trials"
    sheet:note("Median of " .. count .. of .. "; " .. interval .. ": 95% bootstrap interval.")
  elseif tally.pooled or positions.bin then
    sheet:note("Means of rows" .. bins .. ".")
  end
end

--- Says how many values could not be drawn.
---@param sheet tectum.Sheet
---@param missing integer
---@param total integer
function series.note_missing(sheet, missing, total)
  if missing > 0 then
    sheet:note(("Missing or not finite: %d of %s."):format(missing, cells.count(total, "value")))
  end
end

return series
