--- Simple scenes for the simulated camera, and where mathematics puts them in its images.
local T = require("tectum")
local assert = require("luassert")
local cameras = require("tectum.cameras.sim")
local merge = require("tectum.tables").merge

local FOCAL = 174 / math.tan(math.rad(25))
local FOVEA = { x = 173.5, y = 127.5 }

local function clean(keys)
  return cameras.new(merge({ faults = false }, keys))
end

local function gray(width, height, level_at)
  local rows = {}
  for y = 0, height - 1 do
    local row = {}
    for x = 0, width - 1 do
      row[x + 1] = string.char(math.floor(level_at(x, y) + 0.5))
    end
    rows[y + 1] = table.concat(row)
  end
  return T.image { width = width, height = height, format = "gray", data = table.concat(rows) }
end

local BLANK = gray(2, 1, function()
  return 100
end)

local function green(image, channel)
  local bytes = image:bytes()
  return function(x, y)
    return bytes:byte(3 * (y * image.width + x) + (channel or 2))
  end
end

local function centroid(image, channel)
  local level, mass, sum_x, sum_y = green(image, channel), 0, 0, 0
  for y = 0, image.height - 1 do
    for x = 0, image.width - 1 do
      local weight = level(x, y)
      mass, sum_x, sum_y = mass + weight, sum_x + weight * x, sum_y + weight * y
    end
  end
  return { x = sum_x / mass, y = sum_y / mass }
end

-- The gnomonic projection (Snyder 1987, equations 22-4 and 22-5).
local function project(longitude, latitude, pose)
  local turn, lat, tilt = math.rad(longitude - pose.pan), math.rad(latitude), math.rad(pose.tilt)
  local scale = FOCAL / (math.sin(tilt) * math.sin(lat) + math.cos(tilt) * math.cos(lat) * math.cos(turn))
  return {
    x = FOVEA.x + scale * math.cos(lat) * math.sin(turn),
    y = FOVEA.y - scale * (math.cos(tilt) * math.sin(lat) - math.sin(tilt) * math.cos(lat) * math.cos(turn)),
  }
end

local function assert_at(expected, actual, tolerance)
  assert.near(expected.x, actual.x, tolerance)
  assert.near(expected.y, actual.y, tolerance)
end

--- A camera, and a function that takes a frame at any pose.
local function posable(keys)
  local camera, current = clean(keys), nil
  camera:mount {
    pose = function()
      return current
    end,
  }
  return camera, function(pan, tilt)
    current = { pan = pan, tilt = tilt }
    return camera:read()
  end
end

local function dot_at(longitude, latitude)
  return gray(720, 360, function(x, y)
    local east, north = ((x + 0.5) / 2 - longitude) % 360 - 180, 90 - (y + 0.5) / 2 - latitude
    return 250 * math.exp(-(east * east + north * north) / 0.8)
  end)
end

return {
  BLANK = BLANK,
  FOCAL = FOCAL,
  FOVEA = FOVEA,
  assert_at = assert_at,
  centroid = centroid,
  clean = clean,
  dot_at = dot_at,
  gray = gray,
  green = green,
  posable = posable,
  project = project,
}
