--- The scoring data, which is not part of the repository.
local paths = require("tectum.paths")
local folder_given = assert(os.getenv("TECTUM_DATA"), "set TECTUM_DATA to the folder of scoring data")
local data = { folder = paths.resolve(folder_given) .. "/" }

--- The paths in one of its folders that end in an extension.
function data.files(folder, extension)
  local found = {}
  for _, name in ipairs(paths.list(data.folder .. folder)) do
    found[#found + 1] = select(2, paths.split(name)) == extension and data.folder .. folder .. "/" .. name or nil
  end
  assert(#found > 0, "no " .. extension .. " file in " .. folder)
  return found
end

return data
