--- A figure that is laid out from the top down, in points. It keeps its drawing, and plays it on a page of any format.
local canvases = require("tectum.core.canvas")
local cells = require("tectum.results.cells")
local current = require("tectum.runs.current")
local markup = require("tectum.markup")
local save = require("tectum.core.table").save
local secrets = require("tectum.runs.secrets")
local style = require("tectum.figure.style")
local tables = require("tectum.tables")
local sheets = {}

local LINE_HEIGHT = 1.35 -- In ems.
local MAX_TEXT_BYTES, MAX_LEGEND_ENTRIES = 1000, 21
local CHARACTER = "[^\128-\191][\128-\191]*"

---@class tectum.Area
---@field left number
---@field top number
---@field right number
---@field bottom number

---@class tectum.Sheet
---@field width integer
---@field y number Everything above is taken.
---@field private title string?
---@field private calls table[] Each is a canvas method's name and arguments.
---@field private notes string[]
---@field private ruler tectum.Canvas
local Sheet = {}
Sheet.__index = Sheet

--- Text as a figure may show it.
---@param text string
---@return string
local function printable(text)
  return cells.line(secrets.hide_in_urls(text):sub(1, MAX_TEXT_BYTES))
end

---@param width integer
---@param title string?
---@return tectum.Sheet
function sheets.new(width, title)
  local sheet = { width = width, y = style.MARGIN, title = title, calls = {}, notes = {} }
  sheet.ruler = canvases.page("png", 1, 1)
  setmetatable(sheet, Sheet):paragraph(title or "", style.TITLE)
  sheet.y = sheet.y + (title and 3 or 0)
  return sheet
end

--- Records a call of one of the canvas's methods.
---@param method string
---@param ... any
function Sheet:draw(method, ...)
  self.calls[#self.calls + 1] = { method, ... }
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param pen tectum.Pen
function Sheet:segment(x1, y1, x2, y2, pen)
  self:draw("line", { { x = x1, y = y1 }, { x = x2, y = y2 } }, pen)
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param pen tectum.Pen
function Sheet:rectangle(x1, y1, x2, y2, pen)
  self:draw("polygon", { { x = x1, y = y1 }, { x = x2, y = y1 }, { x = x2, y = y2 }, { x = x1, y = y2 } }, pen)
end

---@param at tectum.Point
---@param radius number
---@param look tectum.Look
---@param pen tectum.Pen?
function Sheet:marker(at, radius, look, pen)
  pen = pen or { fill = look.color }
  if not look.marker then
    return self:draw("circle", at, radius, pen)
  end
  local corners = {}
  for i, corner in ipairs(look.marker) do
    corners[i] = { x = at.x + radius * corner[1], y = at.y + radius * corner[2] }
  end
  self:draw("polygon", corners, pen)
end

---@param text string
---@param font tectum.Font
---@return number
function Sheet:measure(text, font)
  return self.ruler:text_width(text, font)
end

--- The text on one line, with an ellipsis for its middle if it is wider than `room`: names often differ at the end.
---@param text string
---@param font tectum.Font
---@param room number
---@return string
function Sheet:shorten(text, font, room)
  local shown, characters = printable(text), {}
  for character in shown:gmatch(CHARACTER) do
    characters[#characters + 1] = character
  end
  local kept = math.min(math.floor(#characters / 2), math.floor(room / font.size * 2))
  while kept >= 0 and self:measure(shown, font) > room do
    shown = table.concat(characters, "", 1, kept) .. "…" .. table.concat(characters, "", #characters - kept + 1)
    kept = kept - 1
  end
  return shown
end

--- Writes one line, with the middle of its height at `y`.
---@param x number
---@param y number
---@param text string
---@param font tectum.TextStyle
---@param anchor number? How much of the line comes before the point: 0 (the default), 0.5 or 1.
function Sheet:text(x, y, text, font, anchor)
  local before, below = (anchor or 0) * self:measure(text, font), 0.36 * font.size
  local cos, sin = math.cos(math.rad(font.angle or 0)), math.sin(math.rad(font.angle or 0))
  self:draw("text", { x = x - before * cos + below * sin, y = y + before * sin + below * cos }, text, font, font.color)
end

--- Breaks text at spaces into lines that fit.
---@param text string
---@param font tectum.Font
---@param room number
---@return string[]
function Sheet:wrap(text, font, room)
  local lines = {}
  for word in printable(text):gmatch("[^ ]+") do
    if lines[1] and self:measure(lines[#lines] .. " " .. word, font) <= room then
      lines[#lines] = lines[#lines] .. " " .. word
    else
      lines[#lines + 1] = self:shorten(word, font, room)
    end
  end
  return lines
end

--- Writes centered lines from `top` down, and returns where they end.
---@param middle number
---@param top number
---@param text string
---@param font tectum.TextStyle
---@param room number
---@return number
function Sheet:caption(middle, top, text, font, room)
  for _, line in ipairs(self:wrap(text, font, room)) do
    self:text(middle, top + LINE_HEIGHT * font.size / 2, line, font, 0.5)
    top = top + LINE_HEIGHT * font.size
  end
  return top
end

---@param text string
---@param font tectum.TextStyle
function Sheet:paragraph(text, font)
  for _, line in ipairs(self:wrap(text, font, self.width - 2 * style.MARGIN)) do
    self:text(style.MARGIN, self.y + LINE_HEIGHT * font.size / 2, line, font)
    self.y = self.y + LINE_HEIGHT * font.size
  end
end

--- A legend takes rows of its own, so it never covers data.
---@param entries { name: string, look: tectum.Look }[]
---@param swatch fun(sheet: tectum.Sheet, at: tectum.Point, look: tectum.Look) Draws a sample, up to 14 wide.
function Sheet:legend(entries, swatch)
  local font, swatch_room, row_height = style.TICK, 18, 11
  local x, right = style.MARGIN, self.width - style.MARGIN
  for i = 1, math.min(#entries, MAX_LEGEND_ENTRIES) do
    local is_rest = i == MAX_LEGEND_ENTRIES and #entries > i
    local name = is_rest and ("and %d more"):format(#entries - i + 1) or entries[i].name
    name = self:shorten(name, font, right - style.MARGIN - swatch_room)
    local width = swatch_room + self:measure(name, font)
    if x > style.MARGIN and x + width > right then
      x, self.y = style.MARGIN, self.y + row_height
    end
    if not is_rest then
      swatch(self, { x = x + 7, y = self.y + row_height / 2 }, entries[i].look)
    end
    self:text(x + swatch_room, self.y + row_height / 2, name, font)
    x = x + width + 12
  end
  self.y = self.y + row_height + 2
end

--- A legend's sample of a line.
---@param at tectum.Point
---@param look tectum.Look
function Sheet:line_swatch(at, look)
  self:segment(at.x - 6, at.y, at.x + 6, at.y, { stroke = look.color, width = 1.5, dash = look.dash })
end

--- Adds a sentence to the small print at the foot.
---@param sentence string
function Sheet:note(sentence)
  self.notes[#self.notes + 1] = sentence
end

--- Notes how many points something holds for, if any.
---@param what string
---@param count integer
function Sheet:note_count(what, count)
  if count > 0 then
    self:note(what .. ": " .. cells.count(count, "point") .. ".")
  end
end

--- Cairo draws letters as outlines, so the words go in a description, for searches and screen readers. It also
--- numbers surfaces from the start of the process, which would make the same figure differ from run to run.
---@private
---@param svg string
---@return string
function Sheet:complete_svg(svg)
  local words, numbers, count = {}, {}, 0
  for _, call in ipairs(self.calls) do
    words[#words + 1] = call[1] == "text" and markup.escape(call[3]) or nil
  end
  local function renumber(prefix, name)
    count = count + (numbers[name] and 0 or 1)
    numbers[name] = numbers[name] or count
    return prefix .. "part" .. numbers[name]
  end
  for _, name in ipairs({ "(surface%d+)", "(image%d+)", "(source%-%d+)" }) do
    svg = svg:gsub('(id=")' .. name, renumber):gsub("(#)" .. name, renumber)
  end
  local before, after = svg:match("^(.-<svg[^>]*>\n?)(.*)$")
  local title = self.title and "<title>" .. markup.escape(secrets.hide_in_urls(self.title)) .. "</title>\n" or ""
  return before .. title .. "<desc>" .. table.concat(words, "\n") .. "</desc>\n" .. after
end

---@private
---@param format "svg"|"pdf"|"png"
---@return string
function Sheet:render(format)
  local page = canvases.page(format, self.width, math.ceil(self.y + style.MARGIN - 2))
  for _, call in ipairs(self.calls) do
    page[call[1]](page, tables.unpack(call, 2))
  end
  local bytes = page:finish()
  page:close()
  return format == "svg" and self:complete_svg(bytes) or bytes
end

--- Adds the notes and writes the file, whole or not at all.
---@param path string It ends in .svg, .pdf or .png.
function Sheet:save(path)
  self.y = self.y + (self.notes[1] and 4 or 0)
  self:paragraph(table.concat(self.notes, " "), style.NOTE)
  self.ruler:close()
  if current.replayed then -- The run's own process has saved it.
    return
  end
  local format = path:sub(-3):lower()
  save(path, self:render(format))
  local preview = format == "pdf" and self:render("svg") or nil
  current.keep(path, "figure", preview, preview and ".svg")
end

return sheets
