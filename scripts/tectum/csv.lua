--- Reads tables as people and spreadsheets save them, and writes tables that they can open.
local base = require("tectum.core.base")
local core = require("tectum.core.table")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local csv = {}

local MAX_MEBIBYTES, MAX_TITLE_LINES = 64, 100
local SEPARATORS = { ",", ";", "\t" }
local ALIASES = { w = "width", h = "height" }

---@param path string
---@param line integer
---@param template string
---@param ... any
function csv.refuse(path, line, template, ...)
  errors.raise("io", "%s, line %s: " .. template, path, line, ...)
end

---@param path string
---@return string
local function read_text(path)
  current.input(path)
  local file, problem = io.open(path, "rb")
  if not file then
    errors.raise("io", "cannot read %s", problem)
  end
  ---@cast file -nil
  local text, cause = file:read(MAX_MEBIBYTES * 2 ^ 20 + 1)
  file:close()
  if not text then
    errors.raise("io", "cannot read %s: %s", path, cause or "it is empty")
  elseif text:find("\0", 1, true) then
    errors.raise("io", "%s is not UTF-8 text; save it as CSV in UTF-8", path)
  elseif #text > MAX_MEBIBYTES * 2 ^ 20 then
    errors.raise("io", "%s is larger than the %s MiB that a table may have", path, MAX_MEBIBYTES)
  end
  return text
end

---@class tectum.CsvHeader
---@field places table<string, integer> The position of each needed column.
---@field missing string[]
---@field repeated string?
---@field width integer
---@field line integer
---@field separator string
---@field start integer Its position in the text.

---@param cells string[]
---@param columns string[]
---@return tectum.CsvHeader
local function match_columns(cells, columns)
  local header = { places = {}, missing = {}, width = #cells }
  for _, column in ipairs(columns) do
    for place, cell in ipairs(cells) do
      local name = cell:lower():gsub("[%s#]", "")
      if name == column or ALIASES[name] == column then
        header.repeated = header.places[column] and column or header.repeated
        header.places[column] = place
      end
    end
    header.missing[#header.missing + 1] = not header.places[column] and column or nil
  end
  return header
end

--- The first line that names every column, under any separator; failing that, the one that names the most.
---@param text string
---@param columns string[]
---@return tectum.CsvHeader
local function find_header(text, columns)
  local best = match_columns({}, columns)
  local start = text:sub(1, 3) == "\239\187\191" and 4 or 1 -- After a byte-order mark.
  for line = 1, MAX_TITLE_LINES + 1 do
    for _, separator in ipairs(SEPARATORS) do
      local header = match_columns(core.record(text, start, separator) or {}, columns)
      if #header.missing < #best.missing then
        best, header.line, header.separator, header.start = header, line, separator, start
      end
    end
    local next_start = text:match("^[^\r\n]*\r?\n?()", start)
    if #best.missing == 0 or next_start > #text then
      break
    end
    start = next_start
  end
  return best
end

---@param cell string
---@return number? value
---@return string? problem
local function parse_number(cell)
  if cell:find("^[+-]?[1-9]%d?%d?,%d%d%d$") then
    return nil, "could have a decimal comma or a thousands separator; write it with a decimal point or none"
  end
  local value = not cell:find("[^%d%s.,eE+-]") and tonumber((cell:gsub(",", ".")))
  if value and math.abs(value) < math.huge then
    return value
  end
  return nil, "is not a number"
end

---@param path string
---@param line integer
---@param cells string[]
---@param header tectum.CsvHeader
---@param columns string[]
---@param is_text table<string, boolean>
---@return table<string, any>
local function parse_row(path, line, cells, header, columns, is_text)
  if table.concat(cells, "", header.width + 1) ~= "" then
    csv.refuse(path, line, "the row has %s cells, but the header has %s", #cells, header.width)
  end
  local row = {}
  for _, column in ipairs(columns) do
    local cell = cells[header.places[column]] or ""
    local value, problem = cell:match("^%s*(.*%S)"), nil ---@type any, string?
    if not is_text[column] then
      value, problem = parse_number(cell)
    end
    if not cell:find("%S") then
      csv.refuse(path, line, "%s is empty; fill it in, or remove the row", column)
    elseif not value then
      csv.refuse(path, line, "%s %s %s", column, errors.describe(cell), problem)
    end
    row[column] = value
  end
  return row
end

--- Reads the named columns, as numbers. Other columns and empty rows are ignored.
---@param path string
---@param columns string[] In lower case.
---@param is_text table<string, boolean>? The columns that stay text, less the spaces around it.
---@return table<string, any>[] rows
---@return integer[] lines Where each row is in the file.
function csv.read(path, columns, is_text)
  local text = read_text(path)
  local header = find_header(text, columns)
  if not header.line then
    local template = "%s has no header; its first line must name the columns: %s"
    errors.raise("io", template, path, table.concat(columns, ","))
  elseif #header.missing > 0 then
    csv.refuse(path, header.line, "the header lacks %s", table.concat(header.missing, ", "))
  elseif header.repeated then
    csv.refuse(path, header.line, "two columns mean %s; rename or remove one", header.repeated)
  end

  local rows, lines, position, line = {}, {}, header.start, header.line
  while position <= #text do
    local cells, next_position, lines_passed = core.record(text, position, header.separator)
    if not cells then
      csv.refuse(path, line, "%s", next_position)
    elseif line > header.line and table.concat(cells):find("%S") then
      rows[#rows + 1], lines[#lines + 1] = parse_row(path, line, cells, header, columns, is_text or {}), line
    end
    position, line = next_position, line + lines_passed
  end
  return rows, lines
end

--- A spreadsheet runs text that starts like a formula, even in quotes, unless an apostrophe comes first.
---@param value string|number|nil
---@return string
local function encode(value)
  if type(value) == "number" then
    return base.format(value)
  end
  local text = value or ""
  if text:find("^%s*[=+@-]") or text:find("^[\t\r]") then
    text = "'" .. text
  end
  if text:find('[,;"\t\r\n]') or text:find("^ ") or text:find(" $") then
    return '"' .. text:gsub('"', '""') .. '"'
  end
  return text
end

--- A table as the text of a file.
---@param columns string[]
---@param count integer The number of rows.
---@param cell fun(row: integer, column: string): string|number|nil
---@return string
function csv.encode(columns, count, cell)
  local lines, cells = {}, {}
  for row = 0, count do
    for place, column in ipairs(columns) do
      cells[place] = encode(row == 0 and column or cell(row, column))
    end
    local line = table.concat(cells, ",")
    lines[row + 1] = line == "" and '""\n' or (line .. "\n") -- Readers skip an empty line.
  end
  return table.concat(lines)
end

--- Writes a whole file or none.
---@param path string
---@param columns string[]
---@param count integer
---@param cell fun(row: integer, column: string): string|number|nil
function csv.write(path, columns, count, cell)
  core.save(path, csv.encode(columns, count, cell))
end

return csv
