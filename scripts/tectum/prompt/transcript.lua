--- What was typed, as a script that does it again.
local base = require("tectum.core.base")
local disk = require("tectum.runs.disk")
local errors = require("tectum.errors")
local secrets = require("tectum.runs.secrets")
local uv = require("luv")
local transcript = {}

local OWNER_ONLY = tonumber("600", 8)

---@class tectum.Transcript
---@field path string? Of the copy that is kept up to date, from the first entry on.
---@field private folder string?
---@field private parts string[]
local Transcript = {}
Transcript.__index = Transcript

---@param options string As they would follow `tectum run SCRIPT`.
---@param folder string? Where to keep a copy.
---@return tectum.Transcript
function transcript.new(options, folder)
  local header = "-- Typed at the prompt. To do it again: tectum run SCRIPT %s\n"
  local start = header:format(options:gsub("%c", " ")):gsub(" \n", "\n")
    .. 'local T = require("tectum")\nlocal g = T.gaze()\n'
  return setmetatable({ parts = { start }, folder = folder }, Transcript)
end

---@private
---@param text string
function Transcript:append(text)
  table.insert(self.parts, text .. "\n")
  if self.folder then
    local news = self.path and text .. "\n" or table.concat(self.parts)
    self.path = self.path or ("%s/%s-%d.lua"):format(self.folder, os.date("%Y-%m-%d-%H%M%S"), uv.os_getpid())
    local file = io.open(self.path, "ab")
    if not (file and file:write(secrets.hide_in_urls(news)) and file:close()) then
      io.stderr:write("tectum: cannot write ", self.path, '; save the session with transcript("name.lua")\n')
      self.folder, self.path = nil, nil
    end
  end
end

--- A value that was only looked at is printed, and an entry that failed becomes a comment.
---@param entry tectum.Entry
---@param ok boolean
function Transcript:add(entry, ok)
  local text = entry.text
  if not ok then
    text = "-- failed: " .. text:gsub("\n", "\n-- ")
  elseif text:find("^%s*transcript%f[^%w_]%s*[('\"]") then
    return
  elseif not load(text .. "\nlocal _") then
    local value = entry.kind == "expression" and text or text:match("^%s*return%f[^%w_](.*)")
    value = value and value:gsub(";%s*$", "")
    text = value and "print(" .. value .. (value:find("%-%-") and "\n)" or ")")
      or "pcall(function() " .. text
      .. "\nend)" -- Its `return` must not end the script.
  elseif text:find("^%s*%(") then
    text = "do " .. text .. "\nend" -- Or it would call the line before.
  end
  self:append(text)
end

--- The loop has run for this long between two entries.
---@param seconds number
function Transcript:add_pause(seconds)
  if seconds >= 0.05 then
    self:append(("g:wait(%s)"):format(base.format(seconds, 1)))
  end
end

---@param path string? A new file; without one, the text is returned.
---@return string?
function Transcript:save(path)
  if path == nil then
    return table.concat(self.parts)
  elseif type(path) ~= "string" or uv.fs_stat(path) then
    errors.usage("transcript takes the name of a new file, not %s", errors.describe(path))
  end
  local file = disk.open(path, OWNER_ONLY) -- It is as typed, with any password.
  file:append(table.concat(self.parts))
  file:close()
  return "Saved. To do it again: tectum run " .. path
end

return transcript
