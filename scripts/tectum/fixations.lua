--- Tables of where people looked: a row for each fixation, with the columns image, x and y.
local csv = require("tectum.csv")
local errors = require("tectum.errors")
local fixations = {}

---@class tectum.Viewed: tectum.Point[]
---@field image string As the table names it.
---@field line integer Of its first fixation.

--- A list of points for each image, sorted by the image's name.
---@param path string
---@return tectum.Viewed[]
function fixations.read(path)
  if type(path) ~= "string" then
    errors.usage("fixations: the table must be the path of a CSV file, not %s", errors.describe(path))
  end
  local rows, lines = csv.read(path, { "image", "x", "y" }, { image = true })
  local lists, by_image = {}, {}
  for i, row in ipairs(rows) do
    if not by_image[row.image] then
      by_image[row.image] = { image = row.image, line = lines[i] }
      lists[#lists + 1] = by_image[row.image]
    end
    table.insert(by_image[row.image], { x = row.x, y = row.y })
  end
  if #lists == 0 then
    errors.raise("io", "%s has no fixations", path)
  end
  table.sort(lists, function(a, b)
    return a.image < b.image
  end)
  return lists
end

return fixations
