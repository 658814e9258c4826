--- An eye-tracking study: a folder of images, and a table of the fixations on them.
local T = require("tectum")
local csv = require("tectum.csv")
local errors = require("tectum.errors")
local fixations = require("tectum.fixations")
local paths = require("tectum.paths")
local study = {}

--- The files that a table may mean by each name: with or without the extension.
---@param folder string
---@return table<string, string[]>
local function files_by_name(folder)
  local files = {}
  for _, name in ipairs(paths.list(folder)) do
    local stem = paths.split(name)
    files[stem] = files[stem] or {}
    table.insert(files[stem], name)
    files[name] = { name }
  end
  return files
end

--- Each image that the table names, with its fixations.
---@param folder string
---@param table_path string
---@return { name: string, path: string, fixations: tectum.Point[] }[]
function study.read(folder, table_path)
  local files, views = files_by_name(folder), {}
  for i, points in ipairs(fixations.read(table_path)) do
    local path, meant = folder .. "/" .. points.image, files[points.image] or {}
    if not paths.identity(path) then
      if #meant ~= 1 then
        local template = "%s files in %s are named %s; write the name of one"
        csv.refuse(table_path, points.line, template, #meant, folder, errors.describe(points.image))
      end
      path = folder .. "/" .. meant[1]
    end
    views[i] = { name = points.image, path = path, fixations = points }
  end
  return views
end

--- A Gaussian in the middle of the image, a quarter of each side wide: the score to beat.
---@param size tectum.Size
---@return tectum.Map
function study.center(size)
  local across, down = T.map(size.width, 1), T.map(1, size.height)
  for x = 0, size.width - 1 do
    across:set(x, 0, math.exp(-8 * ((x + 0.5) / size.width - 0.5) ^ 2))
  end
  for y = 0, size.height - 1 do
    down:set(0, y, math.exp(-8 * ((y + 0.5) / size.height - 0.5) ^ 2))
  end
  return across:resize(size.width, size.height) * down:resize(size.width, size.height)
end

return study
