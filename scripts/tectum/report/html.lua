--- Builds HTML in which a string is always text: only what `html.tag` made is markup.
local cells = require("tectum.results.cells")
local markup = require("tectum.markup")
local tables = require("tectum.tables")
local html = {}

local Markup = {}
local VOID = { img = true, meta = true, link = true }

---@alias tectum.Html { source: string }

--- Markup that this library wrote itself.
---@param source string
---@return tectum.Html
function html.trusted(source)
  return setmetatable({ source = source }, Markup)
end

--- Text is escaped, a list is joined, and false is left out.
---@param content any
---@return string
function html.render(content)
  if getmetatable(content) == Markup then
    return content.source
  elseif type(content) ~= "table" then
    return content and markup.escape(cells.text(content)) or ""
  end
  local parts = {}
  for i, item in ipairs(content) do
    parts[i] = html.render(item)
  end
  return table.concat(parts)
end

---@param selector string A tag's name and its classes: "p.muted".
---@param content any A table's named fields are attributes.
---@return tectum.Html
function html.tag(selector, content)
  local name, classes = selector:match("^(%w+)%.?(.*)$")
  local fields = type(content) == "table" and getmetatable(content) ~= Markup and content or {}
  local attributes = tables.merge({ class = classes ~= "" and classes:gsub("%.", " ") or nil }, fields)
  local parts = { "<", name }
  for _, key in ipairs(tables.keys(attributes)) do
    parts[#parts + 1] = " " .. key .. '="' .. html.render(attributes[key]) .. '"'
  end
  parts[#parts + 1] = VOID[name] and ">\n" or ">" .. html.render(content) .. "</" .. name .. ">\n"
  return html.trusted(table.concat(parts))
end

--- What `make` gives for each item, as content.
---@param list any[]?
---@param make fun(item: any, position: integer): any
---@return any[]
function html.each(list, make)
  local made = {}
  for position, item in ipairs(list or {}) do
    made[position] = make(item, position) or false
  end
  return made
end

return html
