--- Puts any text into HTML, SVG or a command, where it stays text.
local markup = {}

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }
local REPLACEMENT = "\239\191\189"

--- The well-formed UTF-8 sequences of RFC 3629, less U+FFFE and U+FFFF, which XML forbids.
local SEQUENCES = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\239[\128-\190][\128-\191]",
  "^\239\191[\128-\189]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

---@param bytes string
---@return string
local function valid_character(bytes)
  for _, sequence in ipairs(SEQUENCES) do
    local character = bytes:match(sequence)
    if character then
      return character
    end
  end
  return REPLACEMENT
end

--- Safe between tags and in a quoted attribute. One bad byte would make a whole SVG unreadable, so those are replaced.
---@param text string
---@return string
function markup.escape(text)
  local valid = text:gsub("[\128-\255][\128-\191]*", valid_character):gsub("[^\t\n\r -\255]", REPLACEMENT)
  return (valid:gsub("[&<>\"']", ENTITIES))
end

--- Words as a POSIX shell reads them back.
---@param words string[]
---@return string
function markup.command_line(words)
  local quoted = {}
  for position, word in ipairs(words) do
    quoted[position] = word:find("^[A-Za-z0-9_./=:,+@-]+$") and word or "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  return table.concat(quoted, " ")
end

return markup
