--- JSON whose numbers read back exactly, and whose bytes are the same in every run.
local base = require("tectum.core.base")
local dkjson = require("dkjson")
local tables = require("tectum.tables")
local json = {}

--- One line. dkjson's own encoder keeps only 14 digits. Numbers that are not finite become null.
---@param value any
---@return string
function json.encode(value)
  if type(value) == "number" then
    return math.abs(value) < math.huge and base.format(value) or "null"
  elseif type(value) ~= "table" then
    return dkjson.encode(value)
  end
  local parts, keys = {}, tables.keys(value)
  for position, item in ipairs(#keys > 0 and keys or value) do
    parts[position] = #keys > 0 and dkjson.quotestring(item) .. ":" .. json.encode(value[item]) or json.encode(item)
  end
  return #keys > 0 and "{" .. table.concat(parts, ",") .. "}" or "[" .. table.concat(parts, ",") .. "]"
end

--- The table that the text holds; or nil and the problem.
---@param text string
---@return table?
---@return string? problem
function json.decode(text)
  local ok, value, position, problem = pcall(dkjson.decode, text, 1, nil, nil, nil) -- No metatables.
  if not ok then
    return nil, "it is nested too deeply"
  elseif type(value) ~= "table" or text:find("%S", position) then
    return nil, problem or "it is not one JSON object"
  end
  return value
end

return json
