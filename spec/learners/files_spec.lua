local T = require("tectum")
local files = require("spec.support.files")
local lyaml = require("lyaml")

local POINT, POSE = { x = 20.5, y = 100 }, { pan = 3, tilt = -7 }

local function gaze(settings)
  settings.camera = { "sim", width = 174, height = 128, stereo = false, movers = false, faults = false, fov = 60 }
  settings.head = { "sim", faults = false }
  return T.gaze(settings)
end

describe("a learner's files", function()
  local folder, path
  before_each(function()
    folder = files.folder()
    path = folder .. "/learner.json"
  end)
  after_each(function()
    files.remove(folder)
  end)

  for _, name in ipairs { "geometric", "rodemann", "calibrated" } do
    it(("give back a %s learner that aims and learns as the first would"):format(name), function()
      local first = gaze { learner = name }
      first:run { saccades = 8 }
      first.learner:save(path)
      local loaded = T.learner { file = path }
      assert.same(first.learner:aim(POINT, POSE), loaded:aim(POINT, POSE))
      assert.same(
        gaze { learner = first.learner, seed = 2 }:run { saccades = 4 }.rows,
        gaze { learner = { file = path }, seed = 2 }:run { saccades = 4 }.rows
      )
    end)
  end

  it("are refused by name when they do not fit, or are damaged", function()
    local g = gaze {}
    g:run { saccades = 5 }
    g.learner:save(path)
    local function assert_refused(kind, pattern, variant)
      local err = assert.has_error(function()
        T.gaze { learner = variant or { file = path }, camera = { "sim", width = 174, height = 128 } }
      end)
      assert.matches(pattern, tostring(err))
      assert.equal(kind, err.kind)
    end
    assert.error_matches(function()
      T.gaze { learner = { file = path } }
    end, "holds a learner for 174x128 images, not 348x256")
    assert_refused("usage", "holds a geometric learner, not a rodemann one", { "rodemann", file = path })
    assert_refused("io", "No such file", { file = folder .. "/missing.json" })
    local whole = files.read(path)
    for pattern, text in pairs {
      ["is not a saved learner"] = whole:sub(1, 500),
      ["format version 2, and this program reads up to 1"] = whole:gsub('"version":1', '"version":2'),
      ["is damaged"] = whole:gsub('"state":{"', '"state":{"x'),
      ["is damaged: .*width"] = whole:gsub('"width":174', '"width":-1'),
      ["nested too deeply"] = ("["):rep(500000),
    } do
      files.write(path, text)
      assert_refused("io", pattern)
    end
  end)

  it("stay whole when a save fails", function()
    local learner = gaze({}).learner
    assert.equal(
      "io",
      assert.has_error(function()
        learner:save(folder .. "/missing/learner.json")
      end).kind
    )
    assert.same({}, files.list(folder))
  end)

  it("include the camera as ROS camera_info", function()
    local g = gaze {}
    assert.error_matches(function()
      g.learner:camera_info(path)
    end, "has found no camera")
    g:run { saccades = 20 }
    g.learner:camera_info(path, "left: #1")
    local info, focal = lyaml.load(files.read(path)), 87 / math.tan(math.rad(30))
    assert.same(
      { 174, 128, "left: #1", "plumb_bob" },
      { info.image_width, info.image_height, info.camera_name, info.distortion_model }
    )
    for position, expected in ipairs { focal, 0, 86.5, 0, focal, 63.5, 0, 0, 1 } do
      assert.near(expected, info.camera_matrix.data[position], 1.5)
    end
    assert.near(0, info.distortion_coefficients.data[1], 0.03)
    assert.same(
      { 3, 4, 12 },
      { info.projection_matrix.rows, info.projection_matrix.cols, #info.projection_matrix.data }
    )
  end)
end)

describe("a saccade log", function()
  it("replays through the same learner exactly, through another too, and when it was cut short", function()
    local folder = files.folder()
    finally(function()
      files.remove(folder)
    end)
    local g = gaze { learner = "rodemann", record = { saccades = folder .. "/log" } }
    local live = g:run { saccades = 12 }.rows
    local replayed, learner = T.replay(folder .. "/log", "rodemann")
    assert.same(g.learner:aim(POINT, POSE), learner:aim(POINT, POSE))
    for n, row in ipairs(live) do
      row.true_error, row.clamped, row.box = nil, nil, nil
      assert.same(row, replayed.rows[n])
    end

    local lines = folder .. "/log/saccades.jsonl"
    files.write(lines, files.read(lines):sub(1, -20))
    replayed, learner = T.replay(folder .. "/log")
    assert.equal(11, #replayed.rows)
    assert.near(0, g.camera:map_error(learner), 1)
    assert.error_matches(function()
      gaze { record = { saccades = folder .. "/log" } }
    end, "is not empty")
  end)
end)
