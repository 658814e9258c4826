--- Writes a table of results in the format that the file's extension names. In each, text stays text.
local cells = require("tectum.results.cells")
local core = require("tectum.core.table")
local csv = require("tectum.csv")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local json = require("tectum.json")
local tables = require("tectum.tables")
local export = {}

local MAX_TWIN_ROWS = 1000 -- A report shows a table in another format by its twin in CSV.

-- The brackets and the star would be read as options of the line break before them.
-- stylua: ignore
local LATEX_ESCAPES = {
  ["\\"] = "\\textbackslash{}", ["~"] = "\\textasciitilde{}", ["^"] = "\\textasciicircum{}",
  ["<"] = "\\textless{}", [">"] = "\\textgreater{}", ["|"] = "\\textbar{}", ['"'] = '\\texttt{"}',
  ["#"] = "\\#", ["$"] = "\\$", ["%"] = "\\%", ["&"] = "\\&", ["_"] = "\\_", ["{"] = "\\{", ["}"] = "\\}",
  ["["] = "{[}", ["]"] = "{]}", ["*"] = "{*}", ["`"] = "\\`{}",
}

---@param value any
---@return string
local function markdown_cell(value)
  return (
    cells.line(value):gsub("[\\`*_%[%]|~$]", "\\%0"):gsub("[<>&]", {
      ["<"] = "&lt;",
      [">"] = "&gt;",
      ["&"] = "&amp;",
    })
  )
end

---@param value any
---@return string
local function latex_cell(value)
  local text = cells.line(value):gsub("%p", LATEX_ESCAPES)
  if type(value) == "number" and value < 0 then
    return "$-$" .. text:sub(2)
  end
  return (text:gsub("%-%-+", function(hyphens)
    return (hyphens:gsub(".", "-{}"))
  end)) -- Two hyphens would become a dash.
end

--- One line for the header and one for each row.
---@param rows table[]
---@param columns string[]
---@param escape fun(value: any): string
---@param form string[] What comes before, between and after the cells.
---@return string[]
local function table_lines(rows, columns, escape, form)
  local lines, texts = {}, {}
  for i = 0, #rows do
    for place, column in ipairs(columns) do
      texts[place] = escape(i == 0 and column or rows[i][column])
    end
    lines[i + 1] = form[1] .. table.concat(texts, form[2]) .. form[3]
  end
  return lines
end

--- For each column, `right` if it holds only numbers, else `left`.
---@param rows table[]
---@param columns string[]
---@param left string
---@param right string
---@return string
local function alignments(rows, columns, left, right)
  local marks = {}
  for place, column in ipairs(columns) do
    marks[place] = right
    for _, row in ipairs(rows) do
      if row[column] ~= nil and type(row[column]) ~= "number" then
        marks[place] = left
        break
      end
    end
  end
  return table.concat(marks)
end

---@type table<string, fun(rows: table[], columns: string[]): string>
local FORMATS = {}

FORMATS[".csv"] = function(rows, columns)
  return csv.encode(columns, #rows, function(row, column)
    local value = rows[row][column]
    return type(value) == "number" and value or cells.text(value)
  end)
end

FORMATS[".jsonl"] = function(rows, columns)
  local lines, keys = {}, {}
  for place, column in ipairs(columns) do
    keys[place] = json.encode(column) .. ":"
  end
  for i, row in ipairs(rows) do
    local members = {}
    for place, column in ipairs(columns) do
      local value = row[column]
      local plain = value == nil or type(value) == "number" or type(value) == "boolean"
      members[place] = keys[place] .. (plain and json.encode(value) or json.encode(cells.text(value)))
    end
    lines[i] = "{" .. table.concat(members, ",") .. "}\n"
  end
  return table.concat(lines)
end

FORMATS[".md"] = function(rows, columns)
  local lines = table_lines(rows, columns, markdown_cell, { "| ", " | ", " |\n" })
  table.insert(lines, 2, "|" .. alignments(rows, columns, " --- |", " ---: |") .. "\n")
  return table.concat(lines)
end

FORMATS[".tex"] = function(rows, columns)
  local lines = table_lines(rows, columns, latex_cell, { "", " & ", " \\\\\n" })
  local layout = #columns > 0 and alignments(rows, columns, "l", "r") or "l"
  lines[1] = "\\begin{tabular}{" .. layout .. "}\n\\hline\n" .. lines[1] .. "\\hline\n"
  return table.concat(lines) .. "\\hline\n\\end{tabular}\n"
end

--- Writes a whole file or none.
---@param path any
---@param rows table[]
---@param columns string[]
function export.save(path, rows, columns)
  local extension = type(path) == "string" and path:lower():match("%.[^./]+$")
  if not FORMATS[extension] then
    local known = table.concat(tables.keys(FORMATS), ", ")
    errors.usage("save: results are written as %s, not as %s", known, extension or errors.describe(path))
  elseif current.replayed then -- The run's own process has saved it.
    return
  end
  core.save(path, FORMATS[extension](rows, columns))
  local twin = extension ~= ".csv" and #rows <= MAX_TWIN_ROWS and FORMATS[".csv"](rows, columns) or nil
  current.keep(path, "table", twin, twin and ".csv")
end

return export
