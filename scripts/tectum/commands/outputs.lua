--- Which files `tectum saliency` reads, and what it calls its results. No output replaces an input or another output.
local errors = require("tectum.errors")
local paths = require("tectum.paths")
local tables = require("tectum.tables")
local outputs = {}

-- What is taken from a folder. A file that is named itself is tried whatever it is called.
local MEDIA = " .jpg .jpeg .jpe .jfif .png .bmp .gif .tif .tiff .webp .pgm .ppm .pbm .pnm .heic .heif .avif"
  .. " .mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .mts .m2ts "
local KINDS = { [".png"] = "map", [".npy"] = "map", [".mp4"] = "overlay", [".csv"] = "scanpath" }
local SCANPATH_SUFFIX = "-scanpath.csv"

---@param path string
---@return string
local function extension_of(path)
  return select(2, paths.split(path)):lower()
end

--- The files that are named or in the named folders, each once, and their identities as a set.
---@param named string[]
---@return string[]
---@return table<string, boolean>
local function list_inputs(named)
  local inputs, identities = {}, {}
  local function add(path)
    local identity = paths.identity(path) or path
    inputs[#inputs + 1] = not identities[identity] and path or nil
    identities[identity] = true
  end
  for _, path in ipairs(named) do
    if not paths.is_folder(path) then
      add(path)
    else
      for _, name in ipairs(paths.list(path)) do
        local file = path:gsub("/*$", "/", 1) .. name
        if
          name:sub(1, 1) ~= "."
          and MEDIA:find(" " .. extension_of(name) .. " ", 1, true)
          and not paths.is_folder(file)
        then
          add(file)
        end
      end
    end
  end
  return inputs, identities
end

---@class tectum.Outputs
---@field inputs string[]
---@field private out string
---@field private kind string? Of the one output file; nil for a folder.
---@field private identities table<string, boolean> Of the inputs.
---@field private stems table<string, integer> How many inputs have each, in lower case.
---@field private taken table<string, boolean> Output paths in lower case, since some disks ignore it.
local Outputs = {}
Outputs.__index = Outputs

---@param named string[]
---@param out string
---@return tectum.Outputs
function outputs.plan(named, out)
  local inputs, identities = list_inputs(named)
  local is_folder = paths.is_folder(out) or out:sub(-1) == "/"
  local kind = not is_folder and KINDS[extension_of(out)] or nil
  if #inputs == 0 then
    errors.usage("saliency: there is no picture or video in %s", table.concat(named, ", "))
  elseif kind and #inputs > 1 then
    errors.usage("saliency: %s inputs cannot go into the one file '%s'; name a folder", #inputs, out)
  elseif not kind and not is_folder and extension_of(out):find("^%.%a%w%w%w?$") then
    errors.usage(
      "saliency: cannot write '%s'; name a folder (end it with /), or a file in %s",
      out,
      table.concat(tables.keys(KINDS), " ")
    )
  elseif not kind then
    paths.make_folder(out)
  end
  local stems = {}
  for _, input in ipairs(inputs) do
    local stem = paths.split(paths.name(input)):lower()
    stems[stem] = (stems[stem] or 0) + 1
  end
  return setmetatable(
    { inputs = inputs, out = out, kind = kind, identities = identities, stems = stems, taken = {} },
    Outputs
  )
end

---@private
---@param files string[]
---@return string? path The first that may not be written.
function Outputs:clash(files)
  for _, path in ipairs(files) do
    if self.taken[path:lower()] or self.identities[paths.identity(path) or false] then
      return path
    end
  end
end

--- The paths as a list, and by their kind.
---@param kind string
---@param path string
---@return table
local function files_of(kind, path)
  local scanpath = kind == "overlay" and paths.split(path) .. SCANPATH_SUFFIX or nil
  return tables.merge({ path, scanpath, scanpath = scanpath }, { [kind] = path })
end

--- In a folder an output is named by its input's stem; where that is ambiguous by its name; then with a number.
---@private
---@param input string
---@param still boolean
---@return table
function Outputs:files_in_folder(input, still)
  local name = paths.name(input)
  local stem = paths.split(name)
  local attempt = self.stems[stem:lower()] == 1 and 0 or 1
  while true do
    local label = attempt == 0 and stem or attempt == 1 and name or name .. "-" .. attempt
    local path = self.out:gsub("/*$", "/", 1) .. label
    local files = still and files_of("map", path .. ".png") or files_of("overlay", path .. ".mp4")
    if not self:clash(files) then
      return files
    end
    attempt = attempt + 1
  end
end

---@param input string
---@param still boolean
---@return { [integer]: string, map: string?, overlay: string?, scanpath: string }
function Outputs:files_for(input, still)
  if self.kind == "map" and not still then
    errors.usage("saliency: '%s' is a video, and '%s' holds one map; write a .mp4 or a .csv", input, self.out)
  end
  local files = self.kind and files_of(self.kind, self.out) or self:files_in_folder(input, still)
  if self:clash(files) then
    errors.usage("saliency: '%s' is the input; choose another name", self:clash(files))
  end
  for _, path in ipairs(files) do
    self.taken[path:lower()] = true
  end
  return files
end

return outputs
