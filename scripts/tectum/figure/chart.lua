--- Charts of y against x: lines with bands, bars with whiskers, and scatter.
local axes = require("tectum.figure.axes")
local changes = require("tectum.figure.changes")
local errors = require("tectum.errors")
local scales = require("tectum.figure.scales")
local series = require("tectum.figure.series")
local style = require("tectum.figure.style")
local tables = require("tectum.tables")
local chart = {}

local ASPECT = 0.5 -- The plot's height over the figure's width.
local MAX_MARKED_POINTS, MAX_TRIAL_DOTS, MAX_BAR_WIDTH = 25, 50, 36
local MAX_SCATTER_POINTS, SCATTER_CELLS = 5000, 30000

---@class tectum.Series
---@field name string
---@field look tectum.Look
---@field rows table[]
---@field column string
---@field points tectum.ChartPoint[]? For lines and bars.

---@class tectum.ChartKind
---@field interval string? What shows the interval over trials. Without one, every row is drawn.
---@field swatch fun(sheet: tectum.Sheet, at: tectum.Point, look: tectum.Look)
---@field draw fun(plot: tectum.Axes, list: tectum.Series[], positions: tectum.Positions)

--- Calls `visit` with the x and y of each row that has both, and returns how many do not.
---@param one tectum.Series
---@param positions tectum.Positions
---@param visit fun(x: number, y: number)
---@return integer
local function each_row(one, positions, visit)
  local missing = 0
  for _, row in ipairs(one.rows) do
    local x, y = positions.of(row), series.number(row, one.column)
    if x and y then
      visit(x, y)
    else
      missing = missing + 1
    end
  end
  return missing
end

---@param plot tectum.Axes
---@param one tectum.Series
local function draw_band(plot, one)
  local points, outline = one.points or {}, {}
  for i, point in ipairs(points) do
    outline[i] = plot:place(point.x, point.high or point.y)
    outline[2 * #points + 1 - i] = plot:place(point.x, point.low or point.y)
  end
  local shade = style.faded(one.look.color, 0.2)
  plot.sheet:draw("polygon", outline, #points == 1 and { stroke = shade, width = 4 } or { fill = shade })
end

---@param plot tectum.Axes
---@param list tectum.Series[]
local function draw_lines(plot, list)
  for _, one in ipairs(list) do
    draw_band(plot, one)
  end
  for _, one in ipairs(list) do
    local path = {}
    for i, point in ipairs(one.points) do
      path[i] = plot:place(point.x, point.y)
    end
    plot.sheet:draw("line", path, { stroke = one.look.color, width = #path > 100 and 0.9 or 1.3, dash = one.look.dash })
    for _, at in ipairs(#path <= MAX_MARKED_POINTS and path or {}) do
      plot.sheet:marker(at, 2.1, one.look)
    end
  end
end

--- A bar, each trial's mean as a dot, and the interval as a whisker.
---@param plot tectum.Axes
---@param point tectum.ChartPoint
---@param x number
---@param width number
---@param color tectum.Color
local function draw_bar(plot, point, x, width, color)
  local sheet, half, count = plot.sheet, 0.45 * width, #point.means
  local pen = { fill = style.faded(color, 0.55), stroke = color, width = math.min(0.7, width / 8) }
  sheet:rectangle(x - half, plot:up(0), x + half, plot:up(point.y), pen)
  if not point.low then
    return
  end
  for i, mean in ipairs(count <= MAX_TRIAL_DOTS and point.means or {}) do
    local aside = (i * 0.618 % 1 - 0.5) * 1.3 * half -- The golden ratio spreads neighbors apart.
    sheet:draw("circle", { x = x + aside, y = plot:up(mean) }, 0.9, { fill = style.faded(style.INK, 0.4) })
  end
  local whisker, cap = { stroke = style.INK, width = 0.8 }, math.min(3, half / 2)
  sheet:segment(x, plot:up(point.low), x, plot:up(point.high), whisker)
  for _, y in ipairs({ plot:up(point.low), plot:up(point.high) }) do
    sheet:segment(x - cap, y, x + cap, y, whisker)
  end
end

---@param plot tectum.Axes
---@param list tectum.Series[]
local function draw_bars(plot, list)
  local counts, drawn, most = {}, {}, 1
  for _, one in ipairs(list) do
    for _, point in ipairs(one.points) do
      counts[point.x] = (counts[point.x] or 0) + 1
      most = math.max(most, counts[point.x])
    end
  end
  local width = math.min(0.8 * (plot:across(2) - plot:across(1)) / most, MAX_BAR_WIDTH)
  for _, one in ipairs(list) do
    for _, point in ipairs(one.points) do
      drawn[point.x] = (drawn[point.x] or 0) + 1
      local x = plot:across(point.x) + (drawn[point.x] - (counts[point.x] + 1) / 2) * width
      draw_bar(plot, point, x, width, one.look.color)
    end
  end
end

--- Of very many points, one is drawn in each cell of a fine grid, which bounds the file's size and loses no outlier.
---@param plot tectum.Axes
---@param list tectum.Series[]
---@param positions tectum.Positions
local function draw_scatter(plot, list, positions)
  local total = 0
  for _, one in ipairs(list) do
    total = total + #one.rows
  end
  local cell = total > MAX_SCATTER_POINTS
    and math.sqrt((plot.right - plot.left) * (plot.bottom - plot.top) / SCATTER_CELLS)
  local radius = math.max(0.9, math.min(2.4, 7 / math.sqrt(math.sqrt(total))))
  for i, one in ipairs(list) do
    local taken, pen = {}, { fill = style.faded(one.look.color, total > 50 and 0.6 or 0.85) }
    local aside = positions.names and (i - (#list + 1) / 2) * math.min(0.15, 0.7 / #list) or 0
    each_row(one, positions, function(x, y)
      local across, up = plot:across(x + aside), plot:up(y)
      local key = cell and math.floor(across / cell) * 1e6 + math.floor(up / cell)
      if not taken[key] then
        taken[key or 0] = key
        plot.sheet:marker({ x = across, y = up }, radius, one.look, pen)
      end
    end)
  end
  if cell then
    plot.sheet:note("Points that overlap are drawn once, so shade does not show density.")
  end
end

---@type table<string, tectum.ChartKind>
local KINDS = {
  line = {
    interval = "band",
    draw = draw_lines,
    swatch = function(sheet, at, look)
      sheet:line_swatch(at, look)
    end,
  },
  bar = {
    interval = "whiskers",
    draw = draw_bars,
    swatch = function(sheet, at, look)
      local pen = { fill = style.faded(look.color, 0.55), stroke = look.color, width = 0.7 }
      sheet:rectangle(at.x - 4, at.y - 3, at.x + 6, at.y + 3, pen)
    end,
  },
  scatter = {
    draw = draw_scatter,
    swatch = function(sheet, at, look)
      sheet:marker({ x = at.x + 3, y = at.y }, 2.4, look)
    end,
  },
}

--- One series for each value of `by` and each column of `y`.
---@param results tectum.Results
---@param options table
---@return tectum.Series[]
local function list_series(results, options)
  local list = {}
  for _, group in ipairs(series.split(results, options.by)) do
    for _, column in ipairs(options.y) do
      local name = { group.name ~= "" and group.name or nil }
      name[#name + 1] = #options.y > 1 and style.label(column) or nil
      list[#list + 1] =
        { name = table.concat(name, ": "), look = style.look(#list + 1), rows = group.rows, column = column }
    end
  end
  return list
end

--- The lowest and highest y to be drawn, and how many values a logarithmic scale has no place for.
---@param list tectum.Series[]
---@param positions tectum.Positions
---@param options table
---@param tally tectum.Tally
---@return { low: number, high: number, unplaced: integer, outside: integer }
local function find_extent(list, positions, options, tally)
  local extent, range = { low = math.huge, high = -math.huge, unplaced = 0, outside = 0 }, options.range
  local function widen(y)
    if y and (y > 0 or not options.log) then
      extent.low, extent.high = math.min(extent.low, y), math.max(extent.high, y)
    end
  end
  local function include(_, y)
    widen(y)
    if options.log and y <= 0 then
      extent.unplaced = extent.unplaced + 1
    elseif range and (y < range[1] or y > range[2]) then
      extent.outside = extent.outside + 1
    end
  end
  for _, one in ipairs(list) do
    tally.missing = tally.missing + (one.points and 0 or each_row(one, positions, include))
    for _, point in ipairs(one.points or {}) do
      local dotted = options.kind == "bar" and #point.means <= MAX_TRIAL_DOTS
      include(point.x, point.y)
      widen(dotted and point.means[1] or point.low)
      widen(dotted and point.means[#point.means] or point.high)
    end
  end
  return extent
end

--- A linear scale starts at zero under bars, and wherever that costs less than half of it.
---@param low number
---@param high number
---@param options table
---@return tectum.Scale
local function y_scale(low, high, options)
  local how = { ticks = options.height / 25, outward = not options.range }
  if options.range then
    low, high = options.range[1], options.range[2]
  elseif low > high then
    low, high = options.log and 1 or 0, options.log and 10 or 1
  elseif options.log then
    low = options.kind == "bar" and low / 1.5 or low -- So that the lowest bar has a height.
  elseif options.kind == "bar" or low >= 0 and low <= high / 2 then
    low, high = math.min(low, 0), math.max(high, 0)
    high = high == low and 1 or high
  end
  return (options.log and scales.logarithmic or scales.linear)(options.log and math.max(low, 1e-300) or low, high, how)
end

--- As many ticks as leave room between their labels.
---@param sheet tectum.Sheet
---@param positions tectum.Positions
---@param pad number Of the range, added at each end.
---@param width number
---@return tectum.Scale
local function x_scale(sheet, positions, pad, width)
  if positions.names then
    return scales.named(positions.names)
  end
  local span = positions.high - positions.low
  local low = positions.low > 0 and positions.low <= span / 20 and 0 or positions.low
  local function scale(ticks)
    return scales.linear(low - pad * span, positions.high + pad * span, { ticks = ticks, whole = positions.whole })
  end
  return scale(width / math.max(axes.widest(sheet, scale(width / 36)) + 14, 36))
end

--- The columns' labels, with the unit once if they share it. The mean of booleans is a share.
---@param rows table[]
---@param options table
---@return string
local function y_label(rows, options)
  local labels = {}
  for i, column in ipairs(options.y) do
    local sample = 1
    while rows[sample + 1] and rows[sample][column] == nil do
      sample = sample + 1
    end
    local is_share = options.kind ~= "scatter" and rows[sample] and type(rows[sample][column]) == "boolean"
    labels[i] = style.label(column) .. (is_share and " (share)" or "")
    if i > 1 and labels[i - 1]:match(" %b()$") == labels[i]:match(" %b()$") then
      labels[i - 1] = labels[i - 1]:gsub(" %b()$", "")
    end
  end
  return table.concat(labels, ", ")
end

---@param results tectum.Results
---@param options table
local function check(results, options)
  if not options.y or #options.y == 0 then
    errors.usage("plot: y is missing; name the column to show, such as y = 'true_error'")
  elseif options.log and options.range and options.range[1] <= 0 then
    errors.usage("plot: with log = true the range must start above 0, not at %s", options.range[1])
  end
  for _, column in ipairs({ options.x or options.y[1], tables.unpack(options.y) }) do
    results:check_column("plot", column)
  end
end

--- Lays out the axes below what the sheet already has, and draws what goes behind the data.
---@param sheet tectum.Sheet
---@param positions tectum.Positions
---@param y tectum.Scale
---@param marks tectum.Mark[]
---@param options table
---@return tectum.Axes
local function lay_out(sheet, positions, y, marks, options)
  local left, right = axes.left_edge(sheet, y), sheet.width - style.MARGIN
  local x = x_scale(sheet, positions, options.kind == "scatter" and 0.03 or 0.01, right - left)
  right = right - (x.named and 0 or math.max(0, axes.widest(sheet, x) / 2 - 5))
  local plot = axes.new(sheet, { left = left, right = right, top = 0, bottom = 0 }, x, y)
  local shown, lanes = changes.arrange(marks, plot)
  plot.top = sheet.y + 5 + lanes
  plot.bottom, plot.lift = plot.top + options.height, options.kind == "bar" and 0 or 5
  plot:draw_grid()
  changes.draw(shown, plot)
  return plot
end

--- Works out what to draw, and notes on the sheet what it stands for and what is left out.
---@param sheet tectum.Sheet
---@param results tectum.Results
---@param options table
---@return tectum.Series[] list
---@return tectum.Positions positions
---@return tectum.Scale y
---@return boolean is_empty
local function prepare(sheet, results, options)
  local interval, list, tally = KINDS[options.kind].interval, list_series(results, options), { missing = 0 }
  local positions = series.positions(results.rows, options.x, options.kind == "bar")
  if interval then
    series.bin(positions, list, results.axes, options.bin)
    for _, one in ipairs(list) do
      one.points = series.over_trials(one.rows, results.axes, positions, one.column, tally)
    end
    series.explain(sheet, tally, positions, interval)
  end
  local extent, total = find_extent(list, positions, options, tally), #results.rows * #options.y
  series.note_missing(sheet, tally.missing, total)
  sheet:note_count("At or below zero, and drawn at the foot of the axis", extent.unplaced)
  sheet:note_count("Beyond the axis", extent.outside)
  return list, positions, y_scale(extent.low, extent.high, options), tally.missing == total
end

---@param sheet tectum.Sheet
---@param results tectum.Results
---@param options table
function chart.draw(sheet, results, options)
  options.x = options.x or options.kind ~= "bar" and "n" or options.by[1]
  options.height = options.height or ASPECT * sheet.width
  check(results, options)
  local kind, list, positions, y, is_empty = KINDS[options.kind], prepare(sheet, results, options)
  local named_on_x = #options.by == 1 and options.by[1] == options.x and positions.names
  if list[1] and (#options.y > 1 or options.by[1] and not named_on_x) then
    sheet:legend(list, kind.swatch)
  end
  local marks = positions.names and {} or changes.marks(results, options.x --[[@as string]])
  local plot = lay_out(sheet, positions, y, marks, options)
  if options.range then
    sheet:draw("clip", { x = 0, y = plot.top - 0.5 }, { x = sheet.width, y = plot.bottom + 0.5 })
  end
  kind.draw(plot, list, positions)
  sheet:draw("clip")
  if is_empty then
    sheet:text((plot.left + plot.right) / 2, plot.top + 0.45 * options.height, "No values", style.LABEL, 0.5)
  end
  plot:draw_lines()
  plot:label_y(options.ylabel or y_label(results.rows, options))
  sheet.y = plot:label_x(options.xlabel or style.label(options.x or ""))
end

return chart
