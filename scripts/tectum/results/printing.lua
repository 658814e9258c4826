--- A table of results as the terminal shows it.
local cells = require("tectum.results.cells")
local printing = {}

local ROWS_AT_EACH_END, MAX_CHARACTERS = 10, 40

---@param text string
---@return integer
local function characters(text)
  return select(2, text:gsub("[^\128-\191]", ""))
end

--- A cell on one short line.
---@param value any
---@return string
local function brief(value)
  local text = cells.rounded(value)
  if characters(text) > MAX_CHARACTERS then
    return text:match(("[^\128-\191][\128-\191]*"):rep(MAX_CHARACTERS - 3)) .. "..."
  end
  return text
end

--- The first and last rows in aligned columns, without the columns that are empty there.
---@param self tectum.Results
---@return string
function printing.text(self)
  local count, shown, lines = #self.rows, {}, { "" }
  for i, row in ipairs(self.rows) do
    if i <= ROWS_AT_EACH_END or i > count - ROWS_AT_EACH_END then
      shown[#shown + 1], lines[#lines + 1] = row, ""
    end
  end
  for _, column in ipairs(self:columns()) do
    local texts, width = { brief(column) }, 0
    for i, row in ipairs(shown) do
      texts[i + 1] = brief(row[column])
      width = math.max(width, characters(texts[i + 1]))
    end
    for i, text in ipairs((width > 0 or count == 0) and texts or {}) do
      lines[i] = lines[i] .. (" "):rep(math.max(width, characters(texts[1])) - characters(text)) .. text .. "  "
    end
  end
  if count > #shown then
    table.insert(lines, ROWS_AT_EACH_END + 2, "...")
  end
  lines[#lines + 1] = "(" .. cells.count(count, "row") .. ")"
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"))
end

return printing
