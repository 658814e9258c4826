--- What a tab completes: variables, fields, methods, settings and their values. It calls nothing that was typed.
local help = require("tectum.help")
local live = require("tectum.gaze.live")
local names = require("tectum.help.names")
local tables = require("tectum.tables")
local completion = {}

local MAX_CHOICES, CONTEXT_BYTES = 200, 1000
local EVENTS = { "frame", "saccade", "winner" }

---@param path string Such as "g.head".
---@param scope tectum.Scope
---@return any
local function value_at(path, scope)
  local value = scope:get(path:match("^[^.]*"))
  for name in path:gmatch("%.([^.]+)") do
    value = value and value[name]
  end
  return value
end

---@param value any
---@param methods_only boolean
---@return string[]
local function members(value, methods_only)
  local found, public = {}, names.members(value)
  local meta = getmetatable(value)
  local holders = { type(meta) == "table" and meta.__index or {}, value } ---@type any[]
  for _, holder in ipairs(public and {} or holders) do
    holder = type(holder) == "table" and holder or {}
    for _, name in ipairs(tables.keys(holder)) do
      found[name] = not name:find("^__") and (not methods_only or type(holder[name]) == "function") or nil
    end
  end
  for name, is_method in pairs(public or {}) do
    found[name] = is_method == methods_only or nil
  end
  return tables.keys(found)
end

--- The quote that is still open, and the text before each brace that is.
---@param text string
---@return integer? quote
---@return string[] braces
local function open_parts(text)
  local quote, braces = nil, {}
  for at, mark in text:gmatch("()(['\"{}\n])") do
    if quote then
      quote = mark ~= text:sub(quote, quote) and mark ~= "\n" and quote or nil
    elseif mark == "{" then
      braces[#braces + 1] = text:sub(math.max(1, at - 80), at - 1)
    elseif mark == "}" then
      braces[#braces] = nil
    elseif mark ~= "\n" then
      quote = tonumber(at)
    end
  end
  return quote, braces
end

--- The settings that belong within the open braces.
---@param braces string[]
---@param scope tectum.Scope
---@return table<string, tectum.Setting>
local function settings_within(braces, scope)
  local before = braces[#braces] or ""
  local g, key = before:match("([%w_.]+):set[%s(]*$"), before:match("([%w_]+)%s*=%s*$")
  if g then
    return live.declarations(value_at(g, scope), true)
  elseif key then
    local outer = settings_within({ tables.unpack(braces, 1, #braces - 1) }, scope)[key]
    return outer and outer.fields or help.settings_of(key)
  end
  return help.settings_of(before:match("([%w_]+)[%s(]*$") or before:match("([%w_]+)%s*%([^(]*$") or "")
end

--- What the text in quotes may be.
---@param before string Up to the quote.
---@param braces string[]
---@param scope tectum.Scope
---@return string[]
local function strings_after(before, braces, scope)
  local owner, call = before:match("([%w_.]-)[.:]?([%w_]+)[%s(]*$")
  local key = before:match("([%w_]+)%s*=%s*$") or before:match("([%w_]+)%s*=%s*{%s*$")
  if call == "help" then
    return help.names()
  elseif call == "get" then
    return tables.keys(live.declarations(value_at(owner ~= "" and owner or "g", scope)))
  elseif call == "wait" or call == "on" then
    return EVENTS
  elseif call == "map" and owner ~= "T" then
    return { "inhibition", "saliency", "topdown", tables.unpack(tables.keys(require("tectum.channel").weights)) }
  elseif before:find("%[%s*$") then
    return tables.keys(settings_within(braces, scope))
  end
  local setting = settings_within(braces, scope)[key]
  return setting and setting.choices or help.variants(key or call or "")
end

---@param text string
---@param scope tectum.Scope
---@return string typed The part of a name that is there.
---@return string[] candidates
---@return string? ending Follows a name that is complete.
local function candidates(text, scope)
  local quote, braces = open_parts(text)
  if quote then
    return text:sub(quote + 1),
      strings_after(text:sub(math.max(1, quote - 80), quote - 1), braces, scope),
      text:sub(quote, quote)
  end
  local word = text:reverse():match("^[%w_.:]*"):reverse():gsub("^.*%.%.", "")
  local path, mark, typed = word:match("^(.*)([.:])([%w_]*)$")
  if path then
    return typed, members(value_at(path, scope), mark == ":")
  elseif text:sub(1, #text - #word):find("[{,]%s*$") then
    local keys = {}
    for _, key in ipairs(tables.keys(settings_within(braces, scope))) do
      keys[#keys + 1] = key:sub(1, #word) == word and not key:find(".", 1, true) and key or nil
    end
    if keys[1] then
      return word, keys, " = "
    end
  end
  return word, scope:names()
end

--- What to add to the start of a name; or, where that is nothing, the names to choose from.
---@param typed string
---@param all string[]
---@param ending string? Follows a name that is complete.
---@return string insertion
---@return string[] choices
function completion.among(typed, all, ending)
  local matches, shared = {}, nil
  for _, name in ipairs(all) do
    if name:sub(1, #typed) == typed then
      matches[#matches + 1], shared = #matches < MAX_CHOICES and name or nil, shared or name
      while name:sub(1, #shared) ~= shared do
        shared = shared:sub(1, -2)
      end
    end
  end
  local insertion = (shared or typed):sub(#typed + 1) .. (#matches == 1 and ending or "")
  return insertion, insertion == "" and #matches > 1 and matches or {}
end

--- The same for the end of some Lua.
---@param text string
---@param scope tectum.Scope
---@return string insertion
---@return string[] choices
function completion.of(text, scope)
  return completion.among(candidates(text:sub(-CONTEXT_BYTES), scope))
end

return completion
