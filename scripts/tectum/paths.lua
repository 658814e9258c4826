--- File names and folders.
local errors = require("tectum.errors")
local uv = require("luv")
local paths = {}

--- "a/b.c.png" gives "a/b.c" and ".png".
---@param path string
---@return string stem
---@return string extension With its dot, or empty.
function paths.split(path)
  local stem, extension = path:match("^(.*[^/])(%.[^./]*)$")
  return stem or path, extension or ""
end

---@param path string
---@return string
function paths.name(path)
  return path:match("[^/]*$")
end

---@param path string
---@return boolean
function paths.is_folder(path)
  return (uv.fs_stat(path) or {}).type == "directory"
end

--- Text that is equal for two paths just when they lead to one existing file, through any links.
---@param path string
---@return string?
function paths.identity(path)
  local file = uv.fs_stat(path)
  return file and ("%.0f:%.0f"):format(file.dev, file.ino)
end

--- The absolute path, through any links, of a file that need not exist yet.
---@param path string
---@return string
function paths.resolve(path)
  local folder = uv.fs_realpath(path:match("^(.*/)") or ".")
  return uv.fs_realpath(path) or folder and folder .. "/" .. paths.name(path) or path
end

--- Makes a folder that holds nothing yet, or raises.
---@param path string
---@param owner string
function paths.make_empty_folder(path, owner)
  if not paths.make_folder(path) and #paths.list(path) > 0 then
    errors.usage("%s: the folder '%s' is not empty; name a new one", owner, path)
  end
end

--- Makes a folder, and those above it. Returns whether it is new.
---@param path string
---@return boolean
function paths.make_folder(path)
  local parent = path:match("^(.*[^/])/+[^/]+/*$")
  if parent and not paths.is_folder(parent) then
    paths.make_folder(parent)
  end
  local made, problem = uv.fs_mkdir(path, tonumber("777", 8))
  if not made and not paths.is_folder(path) then
    errors.raise("io", "cannot make the folder '%s': %s", path, problem)
  end
  return made == true
end

--- The names in a folder, sorted by their bytes.
---@param folder string
---@return string[]
function paths.list(folder)
  local scan, problem = uv.fs_scandir(folder)
  if not scan then
    errors.raise("io", "cannot list the folder '%s': %s", folder, problem)
  end
  local names = {}
  for name in uv.fs_scandir_next, scan do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

return paths
