--- Calibration files: ROS's camera_info YAML, and what OpenCV's calibration samples write.
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local calibration = {}

local MAX_BYTES = 2 ^ 20
local IDENTITY = { 1, 0, 0, 0, 1, 0, 0, 0, 1 }
local MODELS = { "equidistant", "plumb_bob", "rational_polynomial" }
local ROS_KEYS = { "camera_matrix", "distortion_coefficients", "rectification_matrix", "projection_matrix" }

--- One eye. The matrices are 3x3, row after row.
---@class tectum.Calibration
---@field path string
---@field width integer? Of the calibrated images, where the file says.
---@field height integer?
---@field camera number[]
---@field distortion number[]
---@field fisheye boolean
---@field rotation number[]
---@field projection number[]

---@param path string
---@param template string
---@param ... any
local function refuse(path, template, ...)
  errors.raise("io", "cannot read the calibration '%s': " .. template, path, ...)
end

---@param path string
---@return table
local function read_yaml(path)
  local file, problem = io.open(path, "rb")
  local text = file and file:read(MAX_BYTES)
  if file then
    file:close()
  end
  if not text or #text == MAX_BYTES then
    refuse(path, "%s", problem and problem:sub(#path + 3) or "it is empty, a folder, or over 1 MB")
  end
  current.input(path)
  local standard = text:gsub("^%%YAML:[^\n]*", ""):gsub("!!opencv%-matrix", "")
  local ok, values = pcall(require("lyaml").load, standard)
  if not ok or type(values) ~= "table" then
    refuse(path, "it is not a YAML file of camera parameters%s", ok and "" or " (" .. tostring(values) .. ")")
  end
  return values
end

---@param path string
---@param values table
---@param key string
---@return number[]
local function numbers_of(path, values, key)
  local data = type(values[key]) == "table" and values[key].data ---@type any
  if type(data) ~= "table" then
    refuse(path, "it has no %s with its data", key)
  end
  for _, number in ipairs(data) do
    if not settings.is_finite(number) then
      refuse(path, "%s holds %s, which is not a number", key, errors.describe(number))
    end
  end
  return data
end

--- Of a 3x4 projection, the last column only places the camera.
---@param path string
---@param values table
---@param key string
---@param is_rotation boolean?
---@return number[]
local function matrix_of(path, values, key, is_rotation)
  local m = numbers_of(path, values, key)
  m = #m == 12 and { m[1], m[2], m[3], m[5], m[6], m[7], m[9], m[10], m[11] } or m
  if #m ~= 9 then
    refuse(path, "%s has %s numbers, but a matrix needs 9 or 12", key, #m)
  elseif is_rotation and math.abs(m[1] ^ 2 + m[2] ^ 2 + m[3] ^ 2 - 1) > 0.01 then
    refuse(path, "%s is not a rotation; calibrate the camera again", key)
  elseif not is_rotation and (m[1] <= 0 or m[5] <= 0) then
    refuse(path, "%s has no focal length; calibrate the camera", key)
  end
  return m
end

---@param path string
---@param values table
---@param key string
---@return number[]
local function distortion_of(path, values, key)
  local kept = { 0, 0, 0, 0, 0, 0, 0, 0 }
  for position, number in ipairs(numbers_of(path, values, key)) do
    if position <= #kept then
      kept[position] = number
    elseif number ~= 0 then
      refuse(path, "%s has thin-prism or tilt terms; calibrate without them", key)
    end
  end
  return kept
end

---@param path string
---@param values table
---@param keys string[] Those of the camera, the distortion, the rotation and the projection.
---@return tectum.Calibration
local function eye_of(path, values, keys)
  local model = values.distortion_model or "plumb_bob"
  if not tables.find(MODELS, model) then
    refuse(path, "its distortion_model is %s, not one of %s", errors.describe(model), table.concat(MODELS, ", "))
  end
  for _, key in ipairs({ "image_width", "image_height" }) do
    local size = values[key]
    if (values.image_width or values.image_height) and not (settings.is_finite(size) and size >= 1) then
      refuse(path, "its %s is %s, not a number of pixels", key, errors.describe(size))
    end
  end
  local may_lack = keys == ROS_KEYS -- OpenCV's file for one camera has no rotation or projection.
  return {
    path = path,
    width = values.image_width,
    height = values.image_height,
    camera = matrix_of(path, values, keys[1]),
    distortion = distortion_of(path, values, keys[2]),
    fisheye = model == "equidistant" or values.fisheye_model == 1,
    rotation = may_lack and not values[keys[3]] and IDENTITY or matrix_of(path, values, keys[3], true),
    projection = matrix_of(path, values, may_lack and not values[keys[4]] and keys[1] or keys[4]),
  }
end

--- The eyes that the files describe, left first: a file each, or OpenCV's files for a pair.
---@param paths string[]
---@return tectum.Calibration[]
function calibration.read(paths)
  local files, eyes = {}, {}
  for position, path in ipairs(paths) do
    files[position] = read_yaml(path)
  end
  local all = tables.merge(tables.unpack(files))
  for eye = 1, all.M1 and 2 or #files do
    eyes[eye] = all.M1
        and eye_of(table.concat(paths, "' with '"), all, { "M" .. eye, "D" .. eye, "R" .. eye, "P" .. eye })
      or eye_of(paths[eye], files[eye], ROS_KEYS)
  end
  return eyes
end

return calibration
