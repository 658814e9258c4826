--- Figures as SVG, PDF or PNG: plots of results, motor maps and strips of images. The same input gives the same bytes.
local errors = require("tectum.errors")
local grid = require("tectum.figure.grid")
local groups = require("tectum.results.groups")
local images = require("tectum.image")
local pictures = require("tectum.figure.pictures")
local results = require("tectum.results")
local settings = require("tectum.settings")
local sheets = require("tectum.figure.sheet")
local tables = require("tectum.tables")
local figure = {}

local EXTENSIONS = { ".svg", ".pdf", ".png" }
local MAX_PICTURES = 100

local chart = require("tectum.figure.chart").draw

--- How each kind is drawn, and which it takes of the settings that not all do.
local KINDS = {
  line = { draw = chart, "x", "y", "xlabel", "ylabel", "log", "range", "height", "bin" },
  bar = { draw = chart, "x", "y", "xlabel", "ylabel", "log", "range", "height" },
  scatter = { draw = chart, "x", "y", "xlabel", "ylabel", "log", "range", "height" },
  scanpath = { draw = pictures.scanpath, "image", "height" },
  grid = { draw = grid.draw, "xlabel", "ylabel", "columns" },
}

---@param path string
---@param name string
---@return string
local function check_file(path, name)
  if not tables.find(EXTENSIONS, path:sub(-4):lower()) then
    errors.usage("%s must end in one of %s, not %s", name, table.concat(EXTENSIONS, ", "), errors.describe(path))
  end
  return path
end

---@param value any
---@param name string
---@return tectum.Image
local function check_image(value, name)
  if type(value) ~= "string" and not images.is_image(value) then
    errors.usage("%s must be an image or its path, not %s", name, errors.describe(value))
  end
  return type(value) == "string" and images.new(value) or value
end

---@param range table
---@param name string
---@return number[]
local function check_range(range, name)
  local low, high = range[1], range[2]
  local usable = settings.is_finite(low) and settings.is_finite(high) and high - low < 1e300
  if not usable or high - low <= 1e-9 * math.abs(high) then
    errors.usage("%s must be { low, high }, not { %s, %s }", name, errors.describe(low), errors.describe(high))
  end
  return range
end

local PICTURE = settings.declare("strip picture", {
  image = { type = "any", required = true, check = check_image, help = "An image, or its path." },
  caption = { type = "string", help = "Goes under it." },
})

---@param list table[]
---@param name string
---@return table[]
local function check_pictures(list, name)
  if #list == 0 or #list > MAX_PICTURES then
    errors.usage("%s must list from 1 to %s of { image = , caption = }, not %s", name, MAX_PICTURES, #list)
  end
  local checked = {}
  for i, picture in ipairs(list) do
    checked[i] = PICTURE:resolve(picture)
  end
  return checked
end

local SHEET_FIELDS = {
  file = { type = "string", required = true, check = check_file, help = "Where to save it: .svg, .pdf or .png." },
  title = { type = "string", help = "Goes above the figure." },
  width = { type = "integer", min = 150, max = 1500, default = 400, help = "Of the figure, in points (1/72 inch)." },
}
local COLUMNS = { type = "integer", min = 1, max = 12, help = "Panels or pictures side by side." }

local SHARED_FIELDS = tables.merge(SHEET_FIELDS, {
  kind = { type = "choice", choices = tables.keys(KINDS), default = "line", help = "What to draw." },
  by = { type = "any", default = {}, check = groups.names, help = "Columns whose values each get a color or a panel." },
})

figure.schemas = {
  plot = settings.declare(
    "plot",
    tables.merge(SHARED_FIELDS, {
      x = { type = "string", help = "The column along x; by default n, or for bars the first of `by`." },
      y = { type = "any", check = groups.names, help = "The column along y, or a list of columns." },
      xlabel = { type = "string", help = "In place of the column's name and unit." },
      ylabel = { type = "string", help = "In place of the column's name and unit." },
      log = { type = "boolean", help = "Makes y logarithmic." },
      range = { type = "table", check = check_range, help = "The ends of the y axis: { low, high }." },
      bin = { type = "number", min = 1e-300, max = 1e300, help = "Averages a line over bins this wide along x." },
      height = { type = "integer", min = 40, max = 1500, help = "Of the plot without its labels, in points." },
      image = { type = "any", check = check_image, help = "The image under a scanpath, or its path." },
      columns = COLUMNS,
    })
  ),
  strip = settings.declare(
    "strip",
    tables.merge(SHEET_FIELDS, {
      pictures = {
        type = "table",
        required = true,
        check = check_pictures,
        help = "A list of { image = , caption = }.",
      },
      columns = COLUMNS,
    })
  ),
  grid = grid.schema,
}
local MOTOR_MAP = settings.declare("plot", tables.merge(SHEET_FIELDS, grid.schema.fields))

---@param rows tectum.Results
---@param given table
function figure.plot(rows, given)
  local options = figure.schemas.plot:resolve(given)
  local kind = KINDS[options.kind]
  for _, key in ipairs(tables.keys(given)) do
    if not SHARED_FIELDS[key] and not tables.find(kind, key) then
      errors.usage("plot: kind = '%s' has no use for %s; it takes %s", options.kind, key, table.concat(kind, ", "))
    end
  end
  local sheet = sheets.new(options.width, options.title)
  kind.draw(sheet, rows, options)
  sheet:save(options.file)
end

figure.grid = grid.rows

--- Draws the motor map of any table with `aim`.
---@param learner table
---@param given table The settings of `grid`, with file, title and width.
function figure.motor_map(learner, given)
  local options = MOTOR_MAP:resolve(given)
  local rows = grid.rows(learner, { nodes = options.nodes, pose = options.pose, size = options.size })
  local width = given.width or 260
  results.new(rows):plot({ kind = "grid", file = options.file, title = options.title, width = width })
end

--- Draws images side by side, each with its caption.
---@param given table
function figure.strip(given)
  local options = figure.schemas.strip:resolve(given)
  local sheet = sheets.new(options.width, options.title)
  pictures.strip(sheet, options.pictures, options.columns)
  sheet:save(options.file)
end

return figure
