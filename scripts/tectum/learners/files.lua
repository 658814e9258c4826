--- A learner's files: its own, and the camera that it found as ROS camera_info.
local base = require("tectum.core.base")
local core = require("tectum.core.table")
local errors = require("tectum.errors")
local json = require("tectum.json")
local stored = require("tectum.stored")
local tables = require("tectum.tables")
local files = {}

local FORMAT = { name = "learner", version = 1 }

---@param learner tectum.Learner
---@param path string
function files.save(learner, path)
  stored.save(path, FORMAT, { name = learner.name, settings = learner.settings, state = learner:state() })
end

--- Calls `step`, whose failure means that the file is damaged.
---@param path string
---@param step function
---@param ... any
---@return any
local function from_file(path, step, ...)
  local ok, outcome = pcall(step, ...)
  if not ok then
    errors.raise(
      "io",
      "the learner in '%s' is damaged: %s",
      path,
      errors.kind_of(outcome) and outcome.message or outcome
    )
  end
  return outcome
end

--- The saved learner. What is given beside the file replaces its settings, but its kind and size must agree.
---@param given table
---@param new fun(variant: table): tectum.Learner
---@return tectum.Learner
function files.load(given, new)
  local path = given.file
  if type(path) ~= "string" then
    errors.usage("learner: file must be a path, not %s", errors.describe(path))
  end
  local saved = stored.load(path, FORMAT)
  local blank =
    from_file(path, new, type(saved.settings) == "table" and tables.merge(saved.settings, { saved.name or 0 }))
  local width, height = given.width or blank.width, given.height or blank.height
  if (given[1] or blank.name) ~= blank.name then
    errors.usage("'%s' holds a %s learner, not a %s one", path, blank.name, given[1])
  elseif width ~= blank.width or height ~= blank.height then
    local template = "'%s' holds a learner for %sx%s images, not %sx%s; use that size, or learn anew"
    errors.usage(template, path, blank.width, blank.height, width, height)
  end
  local variant = tables.merge(saved.settings, given, { blank.name })
  variant.file = nil
  local learner = new(variant)
  from_file(path, learner.restore, learner, saved.state)
  return learner
end

--- YAML 1.1 takes a number for a float only if it has a point.
---@param name string
---@param rows integer
---@param numbers number[]
---@return string
local function matrix(name, rows, numbers)
  local cells = {}
  for i, number in ipairs(numbers) do
    cells[i] = base.format(number, 9):gsub("(%.%d-%d)0*$", "%1")
  end
  local columns = base.format(#numbers / rows)
  return ("%s:\n  rows: %d\n  cols: %s\n  data: [%s]"):format(name, rows, columns, table.concat(cells, ", "))
end

---@param learner tectum.Learner
---@param path string
---@param name string
function files.save_camera_info(learner, path, name)
  local found = learner:report()
  if not found.calibrated or not found.fx then
    errors.usage(
      "camera_info: this %s learner has found no camera; a geometric one does after a few saccades",
      learner.name
    )
  end
  local fx, fy, cx, cy = found.fx, found.fy, found.cx, found.cy
  local lines = {
    "image_width: " .. learner.width,
    "image_height: " .. learner.height,
    "camera_name: " .. json.encode(name),
    matrix("camera_matrix", 3, { fx, 0, cx, 0, fy, cy, 0, 0, 1 }),
    "distortion_model: plumb_bob",
    matrix("distortion_coefficients", 1, { found.k1, found.k2, 0, 0, 0 }),
    matrix("rectification_matrix", 3, { 1, 0, 0, 0, 1, 0, 0, 0, 1 }),
    matrix("projection_matrix", 3, { fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0 }),
  }
  core.save(path, table.concat(lines, "\n") .. "\n")
end

return files
