--- Ground truth: where the target is in each frame of a video.
local csv = require("tectum.csv")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local truth = {}

--- A target may leave the view for a while. More boxes than this outside it belong to another resolution.
local MAX_SHARE_OUTSIDE = 0.1

truth.schema = settings.declare("truth", {
  path = { type = "string", required = true, help = "A CSV file with the columns frame, x, y, width and height." },
  margin = { type = "number", min = 0, default = 8, help = "Pixels from a box within which a point is a hit." },
})

---@class tectum.Truth
---@field path string
---@field margin number
---@field private frames table<integer, tectum.Box[]>
local Truth = {}
Truth.__index = Truth

---@param path string
---@return table<integer, tectum.Box[]>
local function read_boxes(path)
  local frames = {}
  local rows, lines = csv.read(path, { "frame", "x", "y", "width", "height" })
  for i, box in ipairs(rows) do
    local frame = box.frame
    if frame < 0 or frame % 1 ~= 0 then
      csv.refuse(path, lines[i], "frame must be a whole number from 0, not %s", frame)
    elseif box.width < 0 or box.height < 0 then
      csv.refuse(path, lines[i], "the box is %s by %s; a size cannot be negative", box.width, box.height)
    elseif box.width > 0 and box.height > 0 then -- Tracking data marks an absent target with an empty box.
      frames[frame], box.frame = frames[frame] or {}, nil
      table.insert(frames[frame], box)
    end
  end
  if not next(frames) then
    errors.raise("io", "%s has no boxes", path)
  end
  return frames
end

---@param given string|table A path, or { path, margin = 8 }.
---@return tectum.Truth
function truth.new(given)
  local keys = type(given) == "table" and tables.merge(given) or { given }
  keys.path, keys[1] = keys.path or keys[1], nil
  local self = truth.schema:resolve(keys)
  self.frames = read_boxes(self.path)
  return setmetatable(self, Truth)
end

--- Raises unless the boxes can belong to images of this size.
---@param width integer
---@param height integer
function Truth:check_size(width, height)
  local count, outside, right, bottom = 0, 0, -math.huge, -math.huge
  for _, boxes in pairs(self.frames) do
    for _, box in ipairs(boxes) do
      local x, y = box.x + box.width / 2, box.y + box.height / 2
      count, outside = count + 1, outside + ((x < 0 or y < 0 or x > width or y > height) and 1 or 0)
      right, bottom = math.max(right, box.x + box.width), math.max(bottom, box.y + box.height)
    end
  end
  if outside > MAX_SHARE_OUTSIDE * count then
    local template = "truth: %s of the %s boxes in %s lie outside the %sx%s image (they reach x = %s, y = %s); "
      .. "they seem to belong to another resolution, so scale them to this one"
    errors.usage(template, outside, count, self.path, width, height, right, bottom)
  elseif right < 2 and bottom < 2 then
    errors.usage("truth: the boxes in %s seem to be fractions of the image; give them in pixels", self.path)
  end
end

--- The frame's box, or the first of several.
---@param frame integer
---@return tectum.Box?
function Truth:box(frame)
  local boxes = self.frames[frame]
  return boxes and tables.merge(boxes[1])
end

--- Whether the point is within the margin of a pixel of any of the frame's boxes; nil if it has none.
---@param frame integer
---@param point tectum.Point
---@return boolean?
function Truth:hit(frame, point)
  if not self.frames[frame] then
    return nil
  end
  for _, box in ipairs(self.frames[frame]) do
    local dx = math.max(box.x - point.x, 0, point.x - (box.x + box.width - 1))
    local dy = math.max(box.y - point.y, 0, point.y - (box.y + box.height - 1))
    if dx * dx + dy * dy <= self.margin * self.margin then
      return true
    end
  end
  return false
end

return truth
