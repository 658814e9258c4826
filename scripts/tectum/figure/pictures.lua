--- Figures made of images: a scanpath over one, and a strip of several with captions.
local cells = require("tectum.results.cells")
local errors = require("tectum.errors")
local groups = require("tectum.results.groups")
local series = require("tectum.figure.series")
local style = require("tectum.figure.style")
local pictures = {}

local PIXELS_PER_POINT = 4 -- More would only swell the file.
local MAX_NUMBERED, MAX_JOINED, DOT_CELL = 40, 500, 2
local STRIP_ACROSS, GAP = 4, 5
local NUMBER_FONT = { size = 5.5, bold = true, color = style.WHITE }

--- Draws an image as large as fits, centered across the room.
---@param sheet tectum.Sheet
---@param image tectum.Image
---@param room tectum.Box
---@return tectum.Box
local function place_image(sheet, image, room)
  local zoom = math.min(room.width / image.width, room.height / image.height)
  local function whole(length)
    return math.max(1, math.floor(length + 1e-9))
  end
  local box = { y = math.ceil(room.y), width = whole(zoom * image.width), height = whole(zoom * image.height) }
  box.x = math.floor(room.x + (room.width - box.width) / 2 + 0.5)
  if zoom * PIXELS_PER_POINT < 1 then
    image = image:resize(PIXELS_PER_POINT * box.width, PIXELS_PER_POINT * box.height)
  end
  sheet:draw("image", image, box)
  return box
end

--- Each trial's points that lie on the image, on the sheet.
---@param results tectum.Results
---@param list table[]
---@param options table
---@param box tectum.Box
---@return { look: tectum.Look }[] paths
---@return { drawn: integer, missing: integer, outside: integer } counts
local function trace_paths(results, list, options, box)
  local image, paths, counts = options.image, {}, { drawn = 0, missing = 0, outside = 0 }
  for _, one in ipairs(list) do
    for _, trial in ipairs(groups.split(one.rows, results.axes)) do
      local path = { look = one.look }
      for i, row in ipairs(trial) do
        local x, y, fate = series.number(row, "x"), series.number(row, "y"), "missing"
        if x and y then
          x, y = (x + 0.5) / image.width, (y + 0.5) / image.height
          fate = math.max(math.abs(x - 0.5), math.abs(y - 0.5)) <= 0.5 and "drawn" or "outside"
        end
        if fate == "drawn" then
          path[#path + 1] = { x = box.x - 0.5 + x * box.width, y = box.y - 0.5 + y * box.height, n = row.n or i }
        end
        counts[fate] = counts[fate] + 1
      end
      paths[#paths + 1] = path
    end
  end
  return paths, counts
end

--- Numbered discs when there are few points, else dots, of which those that overlap are drawn once.
---@param sheet tectum.Sheet
---@param paths table[]
---@param numbered boolean
local function draw_fixations(sheet, paths, numbered)
  local taken = {}
  for _, path in ipairs(paths) do
    local pen = { fill = path.look.color, stroke = style.WHITE, width = numbered and 0.8 or 0.4 }
    taken[path.look] = taken[path.look] or {}
    for i = #path, 1, -1 do -- The first on top.
      local at = path[i]
      local cell = math.floor(at.x / DOT_CELL) * 1e6 + math.floor(at.y / DOT_CELL)
      if numbered then
        local number = sheet:shorten(cells.text(at.n), NUMBER_FONT, 20)
        sheet:draw("circle", at, math.max(5.5, sheet:measure(number, NUMBER_FONT) / 2 + 1.5), pen)
        sheet:text(at.x, at.y, number, NUMBER_FONT, 0.5)
      elseif not taken[path.look][cell] then
        taken[path.look][cell] = true
        sheet:marker(at, 2, path.look, pen)
      end
    end
  end
end

---@param sheet tectum.Sheet
---@param results tectum.Results
---@param options table
function pictures.scanpath(sheet, results, options)
  if not options.image then
    errors.usage("plot: a scanpath is drawn over a picture; give image = an image or its path")
  end
  results:check_column("plot", "x")
  results:check_column("plot", "y")
  local list = series.split(results, options.by)
  if options.by[1] and list[1] then
    sheet:legend(list, sheet.line_swatch)
  end
  local width = sheet.width - 2 * style.MARGIN
  local room = { x = style.MARGIN, y = sheet.y + 1, width = width, height = options.height or width }
  local box = place_image(sheet, options.image, room)
  local paths, counts = trace_paths(results, list, options, box)
  local thickness = counts.drawn <= MAX_NUMBERED and 1.2 or 0.6
  for _, path in ipairs(counts.drawn <= MAX_JOINED and paths or {}) do
    sheet:draw("line", path, { stroke = style.faded(style.WHITE, 0.75), width = 2 * thickness })
    sheet:draw("line", path, { stroke = path.look.color, width = thickness, dash = path.look.dash })
  end
  draw_fixations(sheet, paths, counts.drawn <= MAX_NUMBERED)
  sheet.y = box.y + box.height + 1
  sheet:note(cells.count(counts.drawn, "fixation") .. (counts.drawn > MAX_JOINED and ", too many to join." or "."))
  series.note_missing(sheet, counts.missing, #results.rows)
  sheet:note_count("Outside the image", counts.outside)
end

---@param sheet tectum.Sheet
---@param list { image: tectum.Image, caption: string? }[]
---@param columns integer?
function pictures.strip(sheet, list, columns)
  local across = columns or math.ceil(#list / math.ceil(#list / STRIP_ACROSS))
  local width = math.max(1, (sheet.width - 2 * style.MARGIN + GAP) / across - GAP)
  for first = 1, #list, across do
    local last, bottom = math.min(first + across - 1, #list), sheet.y
    local function left(i)
      return style.MARGIN + (i - first) * (width + GAP)
    end
    for i = first, last do
      local box =
        place_image(sheet, list[i].image, { x = left(i), y = sheet.y + 1, width = width, height = 1.5 * width })
      bottom = math.max(bottom, box.y + box.height)
    end
    for i = first, last do
      sheet.y =
        math.max(sheet.y, sheet:caption(left(i) + width / 2, bottom + 1, list[i].caption or "", style.TICK, width))
    end
    sheet.y = sheet.y + (last < #list and GAP or 0)
  end
end

return pictures
