--- Values as the prompt prints them. Images and maps are drawn with colored half blocks, which any ssh session carries.
local base = require("tectum.core.base")
local is_image = require("tectum.image").is_image
local is_map = require("tectum.map").is_map
local tables = require("tectum.tables")
local show = {}

local MAX_DEPTH, MAX_ITEMS, MAX_VALUES, MAX_TEXT, MAX_COLUMNS = 4, 60, 400, 200, 120
local MAX_SCALE, MARGIN, COLUMNS_PER_TICK, ROWS_PER_TICK = 8, 6, 10, 4
local CELL = "\27[38;2;%d;%d;%d;48;2;%d;%d;%dm\226\150\128"

---@alias tectum.Screen { columns: integer, rows: integer }

--- With pixel coordinates along two edges, from which to read a point or a box.
---@param picture any An image or a map.
---@param screen tectum.Screen
---@return string
local function draw(picture, screen)
  local columns = math.min(screen.columns - MARGIN, MAX_COLUMNS)
  local scale = math.min(columns / picture.width, 2 * (screen.rows - 4) / picture.height, MAX_SCALE)
  local width, rows =
    math.max(1, math.floor(picture.width * scale)), math.max(1, math.floor(picture.height * scale / 2))
  local small = picture:resize(width, 2 * rows)
  small = is_map(small) and small:image() or small
  local bytes, step, lines = small:bytes(), small.format == "rgb" and 1 or 0, {}
  local function color(x, y)
    local at = (y * width + x) * (1 + 2 * step) + 1
    return bytes:byte(at), bytes:byte(at + step), bytes:byte(at + 2 * step)
  end
  for row = 0, rows - 1 do
    local cells = {}
    for x = 0, width - 1 do
      local r, g, b = color(x, 2 * row)
      cells[x + 1] = CELL:format(r, g, b, color(x, 2 * row + 1))
    end
    local y = row % ROWS_PER_TICK == 0 and " " .. math.floor((row + 0.5) * picture.height / rows) or ""
    lines[row + 1] = table.concat(cells) .. "\27[0m" .. y .. "\n"
  end
  for x = 0, width - 1, COLUMNS_PER_TICK do
    local tick = "|" .. math.floor((x + 0.5) * picture.width / width)
    lines[#lines + 1] = x + COLUMNS_PER_TICK < width and tick .. (" "):rep(COLUMNS_PER_TICK - #tick) or tick
  end
  return table.concat(lines) .. "\n"
end

---@param value any
---@return string
local function brief(value)
  if type(value) == "number" then
    return base.format(value % 1 ~= 0 and tonumber(("%.6g"):format(value)) or value)
  elseif type(value) == "string" then
    local quoted = ("%q"):format(value:sub(1, MAX_TEXT)):gsub("\\\n", "\\n")
    return #value > MAX_TEXT and quoted .. "... (" .. #value .. " bytes)" or quoted
  end
  return type(value) == "function" and "function" or tostring(value)
end

---@param value any
---@return boolean
local function prints_itself(value)
  local meta = getmetatable(value)
  return type(value) ~= "table" or type(meta) == "table" and meta.__tostring ~= nil
end

--- The list's part first, then the names in order, then the rest.
---@param t table
---@return any[] keys
---@return integer listed
local function keys_of(t)
  local keys = {}
  while rawget(t, #keys + 1) ~= nil and #keys <= MAX_ITEMS do
    keys[#keys + 1] = #keys + 1
  end
  local listed = #keys
  if listed <= MAX_ITEMS then
    for _, key in ipairs(tables.keys(t)) do
      keys[#keys + 1] = key
    end
    for key in next, t do
      local is_listed = type(key) == "number" and key <= listed and keys[key]
      if type(key) ~= "string" and not is_listed then
        keys[#keys + 1] = key
      end
    end
  end
  return keys, listed
end

---@param value any
---@param depth integer
---@param state { width: integer, left: integer, open: table<table, boolean> }
---@return string
local function layout(value, depth, state)
  state.left = state.left - 1
  if prints_itself(value) then
    return brief(value)
  elseif state.open[value] or depth >= MAX_DEPTH or state.left <= 0 or depth > 0 and getmetatable(value) then
    return "{...}"
  end
  state.open[value] = true
  local items, keys, listed = {}, keys_of(value)
  for position, key in ipairs(keys) do
    if position > MAX_ITEMS or state.left <= 0 then
      items[position] = ("... %d more"):format(math.max(#keys, listed > MAX_ITEMS and #value or 0) - position + 1)
      break
    end
    local name = type(key) == "string" and key:find("^[%a_][%w_]*$") and key or "[" .. brief(key) .. "]"
    items[position] = (position > listed and name .. " = " or "") .. layout(rawget(value, key), depth + 1, state)
  end
  state.open[value] = nil
  local line, indent = "{ " .. table.concat(items, ", ") .. " }", ("  "):rep(depth)
  if #line + 8 * depth <= state.width and not line:find("\n") then
    return items[1] and line or "{}"
  end
  return "{\n  " .. indent .. table.concat(items, ",\n  " .. indent) .. ",\n" .. indent .. "}"
end

--- Within tables, numbers are rounded to six digits.
---@param value any
---@param screen tectum.Screen? Without one, nothing is drawn.
---@return string
function show.value(value, screen)
  if type(value) == "string" then
    return value
  elseif type(value) == "number" then
    return tostring(value):match("^%-?%d+$") or base.format(value)
  end
  local picture = type(value) == "table" and rawget(value, "image") or value
  local is_drawn, drawing = false, ""
  if screen and (is_image(picture) or is_map(picture)) then
    is_drawn, drawing = pcall(draw, picture, screen) -- Infinite values have no shade.
  end
  if is_drawn and picture ~= value and rawget(value, "source") then -- A gaze's frame in full would scroll it away.
    value = { image = picture, index = value.index, pose = value.pose }
  end
  local state = { width = screen and screen.columns or 100, left = MAX_VALUES, open = {} }
  return (is_drawn and drawing or "") .. layout(value, 0, state)
end

--- Names in columns.
---@param names string[]
---@param width integer
---@return string
function show.columns(names, width)
  local widest, cells = 0, {}
  for _, name in ipairs(names) do
    widest = math.max(widest, #name + 2)
  end
  local across = math.max(1, math.floor(width / widest))
  for position, name in ipairs(names) do
    local ends_line = position % across == 0 or position == #names
    cells[position] = name .. (ends_line and "\n" or (" "):rep(widest - #name))
  end
  return table.concat(cells)
end

return show
