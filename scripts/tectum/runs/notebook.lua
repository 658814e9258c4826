--- Where a script, or one trial, writes things down as they happen: its log, its gazes' rows, and its files.
local core = require("tectum.core.table")
local digest = require("tectum.core.digest")
local disk = require("tectum.runs.disk")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local lines = require("tectum.runs.lines")
local paths = require("tectum.paths")
local secrets = require("tectum.runs.secrets")
local tables = require("tectum.tables")
local uv = require("luv")
local notebook = {}

local hashes = {} ---@type table<string, string> By path, size and time, since every trial may read one long video.

---@class tectum.Notebook
---@field root string The run folder, absolute.
---@field is_trial boolean
---@field is_touched boolean? By an attached prompt or the live view.
---@field private home string Its own folder, which is made at the first need.
---@field private attempt integer?
---@field private files table<string, tectum.File>
---@field private noted table<string, boolean>
---@field private sources table<string, string> By the path of a copy.
---@field private gazes integer
local Notebook = {}
Notebook.__index = Notebook

---@param root string
---@param place string? A trial's folder within it.
---@param attempt integer?
---@return tectum.Notebook
function notebook.new(root, place, attempt)
  return setmetatable({
    root = root,
    home = place and root .. "/" .. place or root,
    is_trial = place ~= nil,
    attempt = attempt,
    files = {},
    noted = {},
    sources = {},
    gazes = 0,
  }, Notebook)
end

--- The paths of the files that it has written to.
---@return string[]
function Notebook:paths()
  local written = {}
  for _, file in pairs(self.files) do
    written[#written + 1] = file.path
  end
  written[#written + 1] = written[1] and self.home
  return written
end

---@private
---@param stem "log"|"rows"
---@param line string
function Notebook:append(stem, line)
  if not self.files[stem] then
    paths.make_folder(self.home)
    self.files[stem] = disk.open(self.home .. "/" .. folder.file_of(stem, self.attempt))
  end
  self.files[stem]:append(line)
end

--- Adds { [kind] = value } to the log.
---@param kind "settings"|"input"|"file"|"change"|"expectation"|"note"
---@param value any
function Notebook:note(kind, value)
  self:append("log", lines.encode({ [kind] = secrets.hide(value) }))
end

--- Tells the user now, and in the report.
---@param text string
function Notebook:remark(text)
  io.stderr:write("tectum: ", secrets.hide(text), "\n")
  self:note("note", text)
end

--- Whether this is the first time that it is asked about `key`.
---@private
---@param key string
---@return boolean
function Notebook:is_new(key)
  local was_noted = self.noted[key]
  self.noted[key] = true
  return not was_noted
end

---@param flat table<string, any>
---@param prefix string
---@param values table
local function flatten(flat, prefix, values)
  for _, key in ipairs(tables.keys(values)) do
    local value = values[key]
    if type(value) == "table" and #tables.keys(value) > 0 and #value <= 1 then
      flat[prefix .. key] = value[1]
      flatten(flat, prefix .. key .. ".", value)
    else
      flat[prefix .. key] = value
    end
  end
end

---@param values table Resolved; they are noted by their dotted names.
function Notebook:settings(values)
  local flat = {}
  flatten(flat, "", lines.plain(values))
  if self:is_new(lines.encode(flat)) then
    self:note("settings", flat)
  end
end

---@param path string
function Notebook:input(path)
  local file = uv.fs_stat(path)
  if not file or file.type ~= "file" or not uv.fs_access(path, "R") then
    return -- A pipe can be read only once, and a missing file is for its reader to report.
  end
  path = paths.resolve(path)
  local key = table.concat({ path, file.size, file.mtime.sec, file.mtime.nsec }, " ")
  if self:is_new(key) then
    hashes[key] = hashes[key] or digest.of_file(path)
    self:note("input", { path = path, sha256 = hashes[key] })
  end
end

--- A function that appends the rows of one more gaze.
---@return fun(row: table)
function Notebook:row_writer()
  self.gazes = self.gazes + 1
  local gaze = self.gazes
  if gaze == 1 and not self.is_trial then
    folder.sync(self.root)
  end
  return function(row)
    self:append("rows", lines.encode(lines.plain(tables.merge({ gaze = gaze }, row), secrets.hide_in_urls)))
  end
end

--- A relative path within its own folder, which is made.
---@param path string
---@return string
function Notebook:path_for(path)
  if folder.is_own_file(path) then
    errors.usage("the run keeps its own '%s'; choose another name", path)
  end
  local inside = self.home .. ("/" .. path):gsub("/%.%.%f[/]", "/_")
  paths.make_folder(inside:match("^(.*)/."))
  return inside
end

--- Files of one name from different folders get different copies.
---@private
---@param source string
---@return string
function Notebook:copy_path(source)
  local stem, extension = paths.split(self.home .. "/files/" .. paths.name(source))
  local copy, count = stem .. extension, 1
  while (self.sources[copy] or source) ~= source do
    count = count + 1
    copy = stem .. "-" .. count .. extension
  end
  self.sources[copy] = source
  paths.make_folder(self.home .. "/files")
  return copy
end

--- A table loses its secrets, even if it is its own copy.
---@param source string
---@param copy string
---@param kind string
local function duplicate(source, copy, kind)
  if kind == "table" then
    local text = disk.read(source) or ""
    local hidden = secrets.hide_in_data(text)
    return (copy ~= source or hidden ~= text) and core.save(copy, hidden)
  end
  uv.fs_unlink(copy)
  if not (kind == "video" and uv.fs_link(source, copy)) then -- A link takes no room, but needs one file system.
    local copied, problem = uv.fs_copyfile(source, copy)
    if not copied then
      errors.raise("io", "cannot copy '%s' to the run folder: %s", source, problem)
    end
  end
end

---@param path string
---@param kind "table"|"figure"|"video"
---@param preview string?
---@param preview_extension string?
function Notebook:keep(path, kind, preview, preview_extension)
  local source = paths.resolve(path)
  local kept = source:sub(1, #self.root + 1) == self.root .. "/" and source or self:copy_path(source)
  if kept ~= source or kind == "table" then
    duplicate(source, kept, kind)
  end
  local entry = { path = kept:sub(#self.root + 2), kind = kind }
  if preview then
    entry.preview = entry.path .. preview_extension
    core.save(kept .. preview_extension, kind == "table" and secrets.hide_in_data(preview) or preview)
  end
  if self:is_new(kept) then
    self:note("file", entry)
  end
end

function Notebook:close()
  for _, file in pairs(self.files) do
    file:close()
  end
end

return notebook
