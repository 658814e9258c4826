--- Files as a run uses them: appended to, forced to the disk, and locked.
local errors = require("tectum.errors")
local process = require("tectum.core.process")
local uv = require("luv")
local disk = {}

local MODE = tonumber("666", 8)
local LOCK_POLL_MS = 10

---@class tectum.File
---@field path string
---@field private descriptor integer
---@field private problem string? After a failed write the file ends in a torn line, and takes no more.
local File = {}
File.__index = File

--- Opens a file for appending, and makes it if need be.
---@param path string
---@param mode integer? The permissions, if it is new.
---@return tectum.File
function disk.open(path, mode)
  local descriptor, problem = uv.fs_open(path, "a", mode or MODE)
  if not descriptor then
    errors.raise("io", "cannot write '%s': %s", path, problem)
  end
  return setmetatable({ path = path, descriptor = descriptor }, File)
end

--- Makes the first of `stem`-1.jsonl, `stem`-2.jsonl, ... that no other process has made.
---@param stem string
---@return tectum.File
function disk.open_next(stem)
  for number = 1, math.huge do
    local path = ("%s-%d.jsonl"):format(stem, number)
    local descriptor, problem, code = uv.fs_open(path, "ax", MODE)
    if descriptor then
      return setmetatable({ path = path, descriptor = descriptor }, File)
    elseif code ~= "EEXIST" then
      errors.raise("io", "cannot write '%s': %s", path, problem)
    end
  end
  error("unreachable")
end

--- Unbuffered: once this returns, the text outlives the process.
---@param text string
function File:append(text)
  while #text > 0 and not self.problem do
    local count, problem = uv.fs_write(self.descriptor, text, -1)
    text, self.problem = text:sub((count or 0) + 1), problem
  end
  if self.problem then
    errors.raise("io", "cannot write '%s': %s", self.path, self.problem)
  end
end

--- Takes `count` bytes from the `first` (0: all the rest) until the file is closed. False if another has them.
---@param first integer
---@param count integer
---@return boolean
function File:try_lock(first, count)
  return process.try_lock(self.descriptor, first, count)
end

--- Waits for one byte, in a way that Ctrl-C can end.
---@param byte integer
function File:lock(byte)
  while not self:try_lock(byte, 1) do
    uv.sleep(LOCK_POLL_MS)
  end
end

function File:close()
  uv.fs_close(self.descriptor)
end

--- What `use` makes of a file or folder that is open for reading; nil if there is none.
---@param path string
---@param use fun(descriptor: integer): any
---@return any
local function with_open(path, use)
  local descriptor = uv.fs_open(path, "r", 0)
  if descriptor then
    local value = use(descriptor)
    uv.fs_close(descriptor)
    return value
  end
end

--- Whether a living process has any byte from the `first` on.
---@param path string
---@param first integer
---@return boolean
function disk.is_locked(path, first)
  return with_open(path, function(descriptor)
    return process.is_locked(descriptor, first, 0)
  end) or false
end

--- Once this returns, these files and the names in these folders outlive a power cut.
---@param ... string
function disk.sync(...)
  for _, path in ipairs({ ... }) do
    with_open(path, uv.fs_fsync)
  end
end

--- A whole file; nil if there is none.
---@param path string
---@return string?
function disk.read(path)
  local file = io.open(path, "rb")
  if file then
    local text = file:read("*a")
    file:close()
    return text
  end
end

return disk
