--- A motor map drawn as a grid: each node is the pose for one pixel, and edges join neighbors in the image.
--- A random map is a tangle, a learned one a lattice, and a prism turns the lattice over.
local axes = require("tectum.figure.axes")
local errors = require("tectum.errors")
local groups = require("tectum.results.groups")
local scales = require("tectum.figure.scales")
local series = require("tectum.figure.series")
local settings = require("tectum.settings")
local style = require("tectum.figure.style")
local tables = require("tectum.tables")
local grid = {}

local PANELS_ACROSS, GAP, MAX_NODES_A_SIDE = 4, 9, 100
local MESH_PEN = { stroke = style.faded(style.MUTED, 0.8), width = 0.45 }
local TOP = { name = "top of the image", look = style.look(2) }
local LEFT = { name = "left of the image", look = style.look(1) }

grid.schema = settings.declare("grid", {
  nodes = { type = "integer", min = 2, max = MAX_NODES_A_SIDE, default = 11, help = "Along the image's longer side." },
  pose = { type = "table", default = { pan = 0, tilt = 0 }, help = "The pose from which the learner aims." },
  size = {
    type = "table",
    help = "Of the frames, for a learner without a width and a height of its own.",
    fields = {
      width = { type = "integer", min = 1, required = true, help = "In px." },
      height = { type = "integer", min = 1, required = true, help = "In px." },
    },
  },
  with = { type = "table", help = "Further columns for every row, such as { n = 100 }." },
})

--- Where the learner aims for each node of a grid over the image.
---@param learner table Any table with `aim`.
---@param given table?
---@return { x: number, y: number, pan: number?, tilt: number? }[]
function grid.rows(learner, given)
  local options = grid.schema:resolve(given)
  if type(learner) ~= "table" or type(learner.aim) ~= "function" then
    errors.usage("grid: a learner is a table with an aim method, not %s", errors.describe(learner))
  end
  local size = options.size
    or learner.width and grid.schema:check("size", { width = learner.width, height = learner.height })
  if not size then
    errors.usage("grid: the learner has no width and height; give size = { width = , height = }")
  end
  local function steps(side)
    return math.min(side - 1, math.ceil((options.nodes - 1) * side / math.max(size.width, size.height)))
  end
  local across, down, rows = steps(size.width), steps(size.height), {}
  for j = 0, down do
    for i = 0, across do
      local x, y = i * (size.width - 1) / math.max(across, 1), j * (size.height - 1) / math.max(down, 1)
      local pose = learner:aim({ x = x, y = y }, tables.merge(options.pose)) or {}
      rows[#rows + 1] = tables.merge(options.with, { x = x, y = y, pan = pose.pan, tilt = pose.tilt })
    end
  end
  return rows
end

--- The nodes that share each value of `same`, in the order of `along`. The line with the lowest value comes first.
---@param nodes table[]
---@param same "x"|"y"
---@param along "x"|"y"
---@return table[][]
local function mesh_lines(nodes, same, along)
  local lines = groups.split(nodes, { same })
  table.sort(lines, function(a, b)
    return a[1][same] < b[1][same]
  end)
  for _, line in ipairs(lines) do
    table.sort(line, function(a, b)
      return a[along] < b[along]
    end)
  end
  return lines
end

--- The rows that can be drawn.
---@param rows table[]
---@return table[]
local function nodes_of(rows)
  local nodes = {}
  for _, row in ipairs(rows) do
    local node = {}
    for _, column in ipairs({ "x", "y", "pan", "tilt" }) do
      node[column] = series.number(row, column)
    end
    nodes[#nodes + 1] = node.x and node.y and node.pan and node.tilt and node or nil
  end
  if #groups.split(nodes, { "x", "y" }) < #nodes then
    errors.usage("plot: a panel has several grids; add what tells them apart to `by`, or select one with `where`")
  elseif #nodes > MAX_NODES_A_SIDE ^ 2 then
    errors.usage("plot: a grid of %s nodes is past the limit of %s", #nodes, MAX_NODES_A_SIDE ^ 2)
  end
  return nodes
end

--- The extent of one angle over all panels, with a margin.
---@param panels { nodes: table[] }[]
---@param angle "pan"|"tilt"
---@return number middle
---@return number span
local function extent(panels, angle)
  local low, high = math.huge, -math.huge
  for _, panel in ipairs(panels) do
    for _, node in ipairs(panel.nodes) do
      low, high = math.min(low, node[angle]), math.max(high, node[angle])
    end
  end
  return low <= high and (low + high) / 2 or 0, math.max(1.1 * (high - low), 1)
end

---@param plot tectum.Axes
---@param nodes table[]
local function draw_mesh(plot, nodes)
  local function draw(line, pen)
    local path = {}
    for i, node in ipairs(line or {}) do
      path[i] = plot:place(node.pan, node.tilt)
    end
    plot.sheet:draw("line", path, pen)
  end
  local rows, columns = mesh_lines(nodes, "y", "x"), mesh_lines(nodes, "x", "y")
  for _, lines in ipairs({ rows, columns }) do
    for i = 2, #lines do
      draw(lines[i], MESH_PEN)
    end
  end
  draw(columns[1], { stroke = LEFT.look.color, width = 1.3 })
  draw(rows[1], { stroke = TOP.look.color, width = 1.3 })
  local radius = math.min(1.1, (plot.right - plot.left) / #columns / 12)
  for _, node in ipairs(nodes) do
    plot.sheet:draw("circle", plot:place(node.pan, node.tilt), radius, { fill = style.INK })
  end
end

--- With several columns in `by`, each row of panels runs through the last one.
---@param results tectum.Results
---@param by string[]
---@param count integer
---@return integer
local function panels_across(results, by, count)
  local across = #by > 1 and #results:split("plot", { by[#by] }) or count
  return across <= PANELS_ACROSS + 2 and math.max(across, 1) or PANELS_ACROSS
end

--- One panel for each value of `by`, all on the same scales, with a degree as long across as up.
---@param sheet tectum.Sheet
---@param results tectum.Results
---@param options table
function grid.draw(sheet, results, options)
  for _, column in ipairs({ "x", "y", "pan", "tilt" }) do
    results:check_column("plot", column)
  end
  local panels, drawn = series.split(results, options.by), 0 ---@type table[], integer
  panels[1] = panels[1] or { name = "No values", rows = {} }
  for _, panel in ipairs(panels) do
    panel.nodes = nodes_of(panel.rows)
    drawn = drawn + #panel.nodes
  end
  series.note_missing(sheet, #results.rows - drawn, #results.rows)
  sheet:note("Each node is the pose that brings one pixel into the fovea; lines join neighbors in the image.")
  sheet:legend({ TOP, LEFT }, sheet.line_swatch)

  local across = math.min(options.columns or panels_across(results, options.by, #panels), #panels)
  local pan, pan_span = extent(panels, "pan")
  local tilt, tilt_span = extent(panels, "tilt")
  pan_span, tilt_span = math.max(pan_span, tilt_span), math.max(tilt_span, pan_span / 2)
  local function scale(middle, span, length)
    return scales.linear(middle - span / 2, middle + span / 2, { ticks = math.min(length / 18, 8) })
  end
  local y = scale(tilt, tilt_span, sheet.width / across * tilt_span / pan_span)
  local left = axes.left_edge(sheet, y)
  local width = math.max((sheet.width - style.MARGIN - left + GAP) / across - GAP, 1)
  local x = scale(pan, pan_span, width)
  for first = 1, #panels, across do
    local last, top = math.min(first + across - 1, #panels), sheet.y
    for i = first, last do
      local middle = left + (i - first) * (width + GAP) + width / 2
      top = math.max(top, sheet:caption(middle, sheet.y + 2, panels[i].name, style.TICK, width + GAP / 2))
    end
    for i = first, last do
      local area = { left = left + (i - first) * (width + GAP), top = top + 2 }
      area.right, area.bottom = area.left + width, area.top + width * tilt_span / pan_span
      local plot = axes.new(sheet, area, x, y)
      draw_mesh(plot, panels[i].nodes)
      plot:draw_lines()
      if i == first then
        plot:label_y(options.ylabel or style.label("tilt"))
      end
      sheet.y = last == #panels and plot:label_x(options.xlabel or style.label("pan")) or area.bottom + 6
    end
  end
end

return grid
