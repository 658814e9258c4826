--- How the report shows the files of a run: figures embedded, tables by their first rows, and all of them linked.
local base64 = require("tectum.core.base64").encode
local cells = require("tectum.results.cells")
local html = require("tectum.report.html")
local record = require("tectum.core.table").record
local tables = require("tectum.tables")
local tag, each = html.tag, html.each
local files = {}

local MEDIA_TYPES = { [".svg"] = "image/svg+xml", [".png"] = "image/png" }
local MAX_FIGURE_BYTES, MAX_TABLE_BYTES = 16 * 2 ^ 20, 2 ^ 18
local WHOLE_TABLE_ROWS, FIRST_ROWS, MAX_CELL_BYTES = 40, 10, 80
local FIGURE_ZOOM = 1.9 -- CSS px for each point of a figure, which makes its labels as large as the page's.
local PNG_PIXELS_PER_POINT = 300 / 72

---@class tectum.RunFile
---@field path string
---@field kind "table"|"figure"|"video"
---@field rows integer?
---@field preview string? The path of a twin that can be shown.

--- The start of the file that stands for an entry; nil if it is gone.
---@param folder string
---@param file tectum.RunFile
---@param limit integer
---@return string? bytes
---@return string extension
local function read_shown(folder, file, limit)
  local path = file.preview or file.path
  local stream = io.open(folder .. "/" .. path, "rb")
  local bytes = stream and stream:read(limit)
  if stream then
    stream:close()
  end
  return bytes, path:sub(-4):lower()
end

---@param file tectum.RunFile
---@return tectum.Html
function files.link(file)
  local address = file.path:gsub("[^A-Za-z0-9._/-]", function(character)
    return ("%%%02X"):format(character:byte())
  end)
  return tag("a", { href = address, (file.path:match("[^/]*$")) })
end

--- The figure's width in points.
---@param bytes string
---@return number?
local function figure_width(bytes)
  local high, low = bytes:match("^\137PNG............%z%z(.)(.)")
  return high and (high:byte() * 256 + low:byte()) / PNG_PIXELS_PER_POINT
    or tonumber(bytes:match('width="(%d+)pt"') or "")
end

--- As an image, an SVG can run nothing, and its names cannot collide with another's.
---@param folder string
---@param file tectum.RunFile
---@return tectum.Html
function files.figure(folder, file)
  local bytes, extension = read_shown(folder, file, MAX_FIGURE_BYTES + 1)
  local picture = tag("p.muted", "This figure cannot be shown here; open its file.")
  if bytes and #bytes <= MAX_FIGURE_BYTES and MEDIA_TYPES[extension] then
    local source = html.trusted("data:" .. MEDIA_TYPES[extension] .. ";base64," .. base64(bytes))
    local width = figure_width(bytes)
    local words = extension == ".svg" and bytes:match('<title>([^<"]*)</title>')
    local alt = words and html.trusted(words) or file.path
    picture =
      tag("div.paper", tag("img", { src = source, alt = alt, width = width and math.floor(FIGURE_ZOOM * width) }))
  end
  return tag("figure.card", { picture, tag("figcaption", files.link(file)) })
end

--- A cell of a saved CSV as it was before saving, shortened.
---@param cell string
---@return string text
---@return boolean is_number
local function shown_cell(cell)
  local number = cell:find("^%-?%d[%d.e+-]*$") and tonumber(cell)
  if number and cells.text(number) == cell then
    return cells.rounded(number), true
  end
  local text = cell:gsub("^'(%s*[=+@-])", "%1")
  if #text > MAX_CELL_BYTES then
    text = text:sub(1, MAX_CELL_BYTES):gsub(".[\128-\191]*$", "…")
  end
  return text, cell == "nan" or cell == "inf"
end

--- The header and first rows of a CSV text: all of a short table, and a taste of a long one.
---@param text string
---@return string[][] records
---@return boolean is_cut
local function first_records(text)
  local records, position = {}, 1
  while position <= #text and #records <= WHOLE_TABLE_ROWS do
    local row, next_position = record(text, position, ",")
    if not row or next_position > MAX_TABLE_BYTES then
      break
    end
    records[#records + 1], position = row, next_position
  end
  local is_cut = position <= #text
  return is_cut and { tables.unpack(records, 1, math.min(#records, FIRST_ROWS + 1)) } or records, is_cut
end

--- Columns that are empty in these rows are left out.
---@param records string[][]
---@return tectum.Html
local function as_table(records)
  local header, used, numeric = table.remove(records, 1), {}, {}
  for _, row in ipairs(records) do
    for place, cell in ipairs(row) do
      if cell ~= "" then
        used[place], numeric[place] = true, numeric[place] ~= false and select(2, shown_cell(cell))
      end
    end
  end
  local function line(name, row)
    return tag(
      "tr",
      each(header, function(_, place)
        return (used[place] or #records == 0)
          and tag(numeric[place] and name .. ".number" or name, (shown_cell(row[place] or "")))
      end)
    )
  end
  local body = each(records, function(row)
    return line("td", row)
  end)
  return tag("div.scroll", { tabindex = 0, tag("table", { tag("thead", line("th", header)), tag("tbody", body) }) })
end

---@param folder string
---@param file tectum.RunFile
---@return tectum.Html
function files.table(folder, file)
  local text, extension = read_shown(folder, file, MAX_TABLE_BYTES)
  local records, is_cut = first_records(extension == ".csv" and text or "")
  local shown, size = #records - 1, file.rows and cells.count(file.rows, "row")
  if shown >= 0 then
    size = is_cut and ("first %d%s"):format(shown, size and " of " .. size or " rows") or cells.count(shown, "row")
  end
  local caption = tag("figcaption", { files.link(file), size and "· " .. size or false })
  return tag("figure.card", { caption, shown >= 0 and as_table(records) })
end

return files
