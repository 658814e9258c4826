--- Lua data as one line of JSON that reads back as it was, which plain JSON cannot promise: 2.0 stays a float,
--- NaN and Infinity are written as Python writes them, text keeps its bytes, and the key 1 is "#1" ("#" is "##").
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local lines = {}

local MAX_DEPTH = 16
local WORDS = { ["true"] = true, ["false"] = false, NaN = 0 / 0, Infinity = math.huge, ["-Infinity"] = -math.huge }
local SPECIAL_NUMBERS = { nan = "NaN", inf = "Infinity", ["-inf"] = "-Infinity" }
local ESCAPES, UNESCAPES = {}, {}
for byte = 0, 127 do
  local character, escape = string.char(byte), ("\\u%04x"):format(byte)
  ESCAPES[character], UNESCAPES[escape] = escape, character
end

local number_type = rawget(math, "type") or function() end

---@param text string
---@return string
local function quote(text)
  return '"' .. text:gsub('[%z\1-\31"\\]', ESCAPES) .. '"'
end

---@param number number
---@return string
local function encode_number(number)
  local kind = number_type(number)
  if kind == "integer" then
    return ("%d"):format(number)
  elseif number == 0 and 1 / number < 0 then
    return "-0.0"
  end
  local text = base.format(number)
  return SPECIAL_NUMBERS[text] or kind and not text:find("[.e]") and text .. ".0" or text
end

---@param key any
---@return string
local function encode_key(key)
  if type(key) == "string" then
    return quote(key:sub(1, 1) == "#" and "#" .. key or key)
  elseif type(key) ~= "number" then
    errors.usage("cannot store a table that has %s as a key; use text or numbers", errors.describe(key))
  end
  return '"#' .. encode_number(key) .. '"'
end

---@param value any
---@param depth integer
---@param name any The key that holds it.
---@return string
local function encode(value, depth, name)
  local kind = type(value)
  if kind == "number" then
    return encode_number(value)
  elseif kind == "string" then
    return quote(value)
  elseif kind == "boolean" then
    return tostring(value)
  elseif kind ~= "table" or depth > MAX_DEPTH then
    local what = kind == "table" and "a table that is nested too deeply" or "a " .. kind
    errors.usage("cannot store %s, which is %s; keep to numbers, text, booleans and tables of them", name, what)
  end
  local parts, items = {}, 0
  for key in pairs(value) do
    items = rawget(value, items + 1) ~= nil and items + 1 or items
    parts[#parts + 1] = key
  end
  local is_list = items == #parts
  for position, key in ipairs(parts) do
    parts[position] = is_list and encode(value[position], depth + 1, name)
      or encode_key(key) .. ":" .. encode(value[key], depth + 1, key)
  end
  if is_list then
    return "[" .. table.concat(parts, ",") .. "]"
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

--- With its line break. Raises for what is not plain data.
---@param value table
---@return string
function lines.encode(value)
  return encode(value, 1, "a value") .. "\n"
end

--- A copy that can always be encoded: a function, an image or an object is replaced by the name of its type.
---@param value any
---@param filter (fun(text: string, key: any): string)? Rewrites each text.
---@return any
function lines.plain(value, filter)
  local function copy(item, key, depth)
    local kind = type(item)
    if kind == "string" and filter then
      return filter(item, key)
    elseif kind == "string" or kind == "number" or kind == "boolean" or kind == "nil" then
      return item
    elseif kind ~= "table" or getmetatable(item) or depth > MAX_DEPTH / 2 then
      return kind
    end
    local copied = {}
    for name, inner in pairs(item) do
      if type(name) == "string" or type(name) == "number" then
        copied[name] = copy(inner, name, depth + 1)
      end
    end
    return copied
  end
  return copy(value, nil, 1)
end

---@param text string
---@return string
local function unescape(text)
  return text:find("\\", 1, true) and text:gsub("\\u....", UNESCAPES) or text
end

---@param text string
---@param position integer
---@return any value
---@return integer after
local function decode(text, position)
  local word, after = text:match("^([-+.%w]+)()", position)
  if word then
    local value = WORDS[word]
    return value == nil and assert(tonumber(word)) or value, after
  end
  word, after = text:match('^"([^"]*)"()', position)
  if word then
    return unescape(word), after
  end
  local opening, value = assert(text:match("^[[{]", position)), {}
  if text:find("^[]}]", position + 1) then
    return value, position + 2
  end
  repeat
    local key = #value + 1 ---@type any
    if opening == "{" then
      key, position = text:match('^"([^"]*)"():', position + 1)
      key = unescape(key)
      if key:sub(1, 1) == "#" then
        key = key:sub(2, 2) == "#" and key:sub(2) or decode(key, 2)
      end
    end
    value[key], position = decode(text, position + 1)
  until text:sub(position, position) ~= ","
  assert(text:find("^[]}]", position))
  return value, position + 1
end

--- The table on the line that starts at `position`, and where the next starts; nil if the line is not whole.
---@param text string
---@param position integer?
---@return table?
---@return integer after
function lines.decode(text, position)
  local ok, value, after = pcall(decode, text, position or 1)
  if not ok and errors.kind_of(value) then -- An interruption, not damage.
    error(value, 0)
  elseif ok and type(value) == "table" and text:sub(after, after) == "\n" then
    return value, after + 1
  end
  return nil, position or 1
end

--- The tables of all lines, up to the first that is not whole.
---@param text string
---@return table[]
---@return string rest
function lines.decode_all(text)
  local values = {}
  local value, position = lines.decode(text)
  while value do
    values[#values + 1] = value
    value, position = lines.decode(text, position)
  end
  return values, text:sub(position)
end

return lines
