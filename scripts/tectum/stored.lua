--- What users store: JSON that names its format and version, written atomically.
local core = require("tectum.core.table")
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local json = require("tectum.json")
local tables = require("tectum.tables")
local stored = {}

local MAX_BYTES = 2 ^ 28

---@class tectum.Format
---@field name string Such as "learner".
---@field version integer The one that is written, and the newest that is read.

---@param path string
---@return string
function stored.read_file(path)
  current.input(path)
  local file, problem = io.open(path, "rb")
  local size = file and file:seek("end") or 0
  local text
  if file and size <= MAX_BYTES then
    file:seek("set")
    text, problem = file:read(size)
  end
  if file then
    file:close()
  end
  if not text then
    errors.raise(
      "io",
      "cannot read '%s': %s",
      path,
      problem and problem:gsub("^.*: ", "") or "it is empty or too large"
    )
  end
  return text
end

---@param path string
---@param format tectum.Format
---@param body table
function stored.save(path, format, body)
  core.save(
    path,
    json.encode(tables.merge(body, { format = "tectum " .. format.name, version = format.version })) .. "\n"
  )
end

---@param path string
---@param format tectum.Format
---@return table body
function stored.load(path, format)
  local body, problem = json.decode(stored.read_file(path))
  if not body then
    errors.raise("io", "'%s' is not a saved %s: %s", path, format.name, problem)
  elseif body.format ~= "tectum " .. format.name then
    errors.raise("io", "'%s' is not a saved %s: its format is %s", path, format.name, errors.describe(body.format))
  elseif type(body.version) ~= "number" or body.version > format.version then
    local template = "'%s' is a %s of format version %s, and this program reads up to %s; use a newer tectum"
    errors.raise("io", template, path, format.name, errors.describe(body.version), format.version)
  end
  return body --[[@as table]]
end

return stored
