-- Size, stereo and rectification, which every camera shares, on files and on scripted cameras.
local T = require("tectum")
local files = require("spec.support.files")
local media = require("spec.support.media")
local pictures = require("spec.support.pictures")
local tables = require("tectum.tables")
local webcam = require("spec.support.webcam")

--- A Gaussian spot.
local function spot(width, height, center)
  return media.image(width, height, function(x, y)
    return math.floor(250 * math.exp(-((x - center.x) ^ 2 + (y - center.y) ^ 2) / 18) + 0.5)
  end)
end

--- The centroid of an image, and its spread along each axis.
local function moments(image)
  local map, sum, x1, y1, x2, y2 = image:plane("g"), 0, 0, 0, 0, 0
  for y = 0, image.height - 1 do
    for x = 0, image.width - 1 do
      local v = map:get(x, y)
      sum, x1, y1, x2, y2 = sum + v, x1 + v * x, y1 + v * y, x2 + v * x * x, y2 + v * y * y
    end
  end
  return x1 / sum, y1 / sum, math.sqrt(x2 / sum - (x1 / sum) ^ 2), math.sqrt(y2 / sum - (y1 / sum) ^ 2)
end

local function assert_centered(x, y, image, tolerance)
  local found_x, found_y = moments(image)
  assert.near(x, found_x, tolerance or 0.1)
  assert.near(y, found_y, tolerance or 0.1)
end

describe("a camera's frames", function()
  local folder
  setup(function()
    folder = files.folder()
  end)
  teardown(function()
    files.remove(folder)
  end)

  local function read(image, keys)
    image:save(folder .. "/picture.png")
    return T.camera(tables.merge({ "file", path = folder .. "/picture.png" }, keys)):read()
  end

  it("are cropped about the middle and scaled, so that a circle stays round", function()
    for _, case in ipairs({ { 45, 45, 0.5 }, { 80, 20, 0.5 }, { 200, 180, 2 } }) do
      local width, height, scale = tables.unpack(case)
      local image = read(spot(160, 90, { x = 89.5, y = 40.5 }), { width = width, height = height }).image
      assert.same({ width, height }, { image.width, image.height })
      assert_centered((width - 1) / 2 + 10 * scale, (height - 1) / 2 - 4 * scale, image)
      local _, _, across, down = moments(image)
      assert.near(1, across / down, 0.02)
    end
    assert.equal("64x36 gray", media.shape(read(media.flat(160, 90, 0), { height = 36 }).image))
  end)

  it("split into two eyes, which may be swapped, and reach the gaze as a pair", function()
    local both = media.image(64, 24, function(x)
      return x < 32 and 10 or 200
    end)
    local frame, swapped = read(both, { stereo = true }), read(both, { stereo = true, swap = true, width = 16 })
    assert.same({ ("\10"):rep(32 * 24), ("\200"):rep(32 * 24) }, { frame.image:bytes(), frame.right:bytes() })
    assert.same({ ("\200"):rep(16 * 12), ("\10"):rep(16 * 12) }, { swapped.image:bytes(), swapped.right:bytes() })
    local g = T.gaze({ camera = { "file", path = folder .. "/picture.png", stereo = true } })
    g:run({ frames = 3 })
    assert.equal(frame.right:bytes(), g:frame().right:bytes())
    pictures.refuses("swap needs two eyes", read, both, { swap = true })
  end)

  describe("with a calibration", function()
    local TURN = 0.1 -- Radians about the vertical.
    local ROTATION = ("%.9f, 0, %.9f, 0, 1, 0, %.9f, 0, %.9f"):format(
      math.cos(TURN),
      math.sin(TURN),
      -math.sin(TURN),
      math.cos(TURN)
    )
    local CAMERA, PROJECTION =
      "100., 0., 78., 0., 1.1e+02, 62., 0., 0., 1.", "90, 0, 80, -5.4, 0, 90, 60, 0, 0, 0, 1, 0"
    local DISTORTION = "-0.3, 0.1, 1e-02, -0.02, 0.05"

    local function ros(name, model, distortion, camera)
      local text = "image_width: 160\nimage_height: 120\ncamera_name: 0123\ndistortion_model: %s\n"
        .. "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [%s]\ndistortion_coefficients:\n  data: [%s]\n"
        .. "rectification_matrix:\n  data: [%s]\nprojection_matrix:\n  data: [%s]\n"
      return files.write(folder .. "/" .. name, text:format(model, camera or CAMERA, distortion, ROTATION, PROJECTION))
    end

    local function opencv(name, matrices)
      local text = "%YAML:1.0\n---\n"
      for key, data in pairs(matrices) do
        text = text .. ("%s: !!opencv-matrix\n   rows: 3\n   cols: 3\n   dt: d\n   data: [ %s ]\n"):format(key, data)
      end
      return files.write(folder .. "/" .. name, text)
    end

    -- Where the ray (0.4, -0.3, 1) lands in the raw image, by OpenCV's manual, and in the rectified one.
    local x, y, r2 = 0.4, -0.3, 0.25
    local function raw(radial, p1, p2)
      local bent_x = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)
      return { x = 78 + 100 * bent_x, y = 62 + 110 * (y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y) }
    end
    local polynomial, angle = 1 - 0.3 * r2 + 0.1 * r2 ^ 2 + 0.05 * r2 ^ 3, math.atan(0.5)
    local depth = math.cos(TURN) - x * math.sin(TURN)
    local true_x, true_y = 80 + 90 * (x * math.cos(TURN) + math.sin(TURN)) / depth, 60 + 90 * y / depth
    local PLUMB = raw(polynomial, 0.01, -0.02)

    for model, case in pairs({
      plumb_bob = { DISTORTION, PLUMB },
      rational_polynomial = {
        DISTORTION .. ", 0.1, -0.2, -0.1",
        raw(polynomial / (1.0125 - 0.1 * r2 ^ 3), 0.01, -0.02),
      },
      equidistant = { "0.2, -0.1, 0, 0", raw(angle * (1 + 0.2 * angle ^ 2 - 0.1 * angle ^ 4) / 0.5, 0, 0) },
    }) do
      it("are rectified by ROS's " .. model, function()
        local frame = read(spot(160, 120, case[2]), { calibration = ros("eye.yaml", model, case[1]) })
        assert_centered(true_x, true_y, frame.image, 0.4) -- The spot is stretched a little more on one side.
      end)
    end

    it("are rectified at another size of the same shape, and refused at another shape", function()
      local keys = { calibration = ros("eye.yaml", "plumb_bob", DISTORTION) }
      local frame = read(spot(320, 240, { x = 2 * PLUMB.x + 0.5, y = 2 * PLUMB.y + 0.5 }), keys)
      assert_centered(2 * true_x + 0.5, 2 * true_y + 0.5, frame.image, 0.25)
      pictures.refuses("is for 160x120 images, but an eye has 160x90", read, media.flat(160, 90, 0), keys)
    end)

    it("are rectified by OpenCV's files, each eye by its own numbers", function()
      local flat = "90, 0, 80, 0, 90, 60, 0, 0, 1"
      local calibration = {
        opencv("intrinsics.yml", { M1 = flat, D1 = "0, 0, 0, 0, 0", M2 = CAMERA, D2 = DISTORTION }),
        opencv("extrinsics.yml", { R1 = "1, 0, 0, 0, 1, 0, 0, 0, 1", P1 = flat, R2 = ROTATION, P2 = PROJECTION }),
      }
      local eye = spot(160, 120, PLUMB)
      local both = eye:bytes():gsub(("."):rep(160), "%0%0")
      local keys = { stereo = true, calibration = calibration }
      local frame = read(T.image({ width = 320, height = 120, format = "gray", data = both }), keys)
      assert.equal(eye:bytes(), frame.image:bytes())
      assert_centered(true_x, true_y, frame.right, 0.4)
      local single = opencv("single.yml", { camera_matrix = CAMERA, distortion_coefficients = DISTORTION })
      assert_centered(78 + 100 * x, 62 + 110 * y, read(eye, { calibration = single }).image, 0.4)
    end)

    it("refuses a file that is missing, malformed or never calibrated, and one eye's for two", function()
      local image = media.flat(160, 120, 0)
      for cause, path in pairs({
        ["No such file"] = folder .. "/none.yaml",
        ["not a YAML file"] = files.write(folder .. "/bad.yaml", "a: [1,"),
        ["no camera_matrix"] = files.write(folder .. "/other.yaml", "a: 1"),
        ["distortion_model is 'omni'"] = ros("omni.yaml", "omni", "0"),
        ["not a number"] = ros("nan.yaml", "plumb_bob", ".nan"),
        ["thin-prism"] = ros("prism.yaml", "plumb_bob", "0, 0, 0, 0, 0, 0, 0, 0, 0.1"),
        ["no focal length"] = ros("zero.yaml", "plumb_bob", "0", "0, 0, 0, 0, 0, 0, 0, 0, 0"),
      }) do
        media.assert_fails(path, cause, read, image, { calibration = path })
      end
      local keys = { stereo = true, calibration = ros("eye.yaml", "plumb_bob", "0") }
      pictures.refuses("two eyes need two calibrations", read, image, keys)
    end)
  end)
end)

describe("a pair of cameras", function()
  --- Frame n is taken at start + n / fps, and shows n. It arrives `delay` later on a shared, virtual clock.
  local function eye(clock, keys)
    local camera, count = tables.merge({ live = true, fps = 10, start = 0, delay = 0 }, keys), 0
    local function newest()
      return math.floor((clock.now - camera.start - camera.delay) * camera.fps + 1e-6)
    end
    function camera.ready()
      return newest() >= count
    end
    function camera.read()
      local index = math.max(count, newest())
      local time = camera.start + index / camera.fps
      clock.now, count = math.max(clock.now, time + camera.delay), index + 1
      return { image = media.flat(4, 4, index % 256), time = time + (camera.wrong or 0), index = index }
    end
    function camera.close()
      camera.closed = true
    end
    return camera
  end

  for name, right in pairs({
    ["out of phase"] = { start = 0.07 },
    ["at a slightly different rate"] = { fps = 10.3 },
    ["with the right one later by four frames"] = { start = -0.02, delay = 0.4 },
  }) do
    it("matches frames to half a period, " .. name, function()
      local clock = { now = 0 }
      local camera = T.camera({ "pair", left = eye(clock), right = eye(clock, right) })
      local previous = -1
      for step = 1, 60 do
        clock.now = clock.now + (step % 7 == 0 and 3 or 0) -- The script is busy.
        local frame = camera:read()
        local right_time = (right.start or 0) + frame.right:bytes():byte() / (right.fps or 10)
        assert.near(0, (frame.time + frame.skew - right_time + 1) % (256 / (right.fps or 10)) - 1, 1e-6)
        assert.is_true(math.abs(frame.skew) <= 0.05 and frame.index > previous)
        assert.is_true(clock.now - frame.time <= 0.15 + (right.delay or 0), "an old pair")
        previous = frame.index
      end
      assert.is_false(camera:ready())
      camera:close()
      assert.is_true(camera.left.closed and camera.right.closed)
    end)
  end

  it("leaves out a match that the left camera's uneven times have put too far apart", function()
    local clock = { now = 0 }
    local left = eye(clock)
    local read = left.read
    function left.read()
      local frame = read()
      frame.time = frame.time - (frame.index % 3 == 0 and 0.03 or 0)
      return frame
    end
    local camera = T.camera({ "pair", left = left, right = eye(clock, { start = 0.03, delay = 0.1 }) })
    for _ = 1, 20 do
      assert.is_true(math.abs(camera:read().skew) <= 0.05)
    end
  end)

  it("names clocks that do not agree", function()
    local clock = { now = 0 }
    local camera = T.camera({ "pair", left = eye(clock), right = eye(clock, { wrong = 1000 }) })
    assert.matches("agree in time", webcam.failure("unpaired", camera.read, camera))
    local left = eye(clock)
    pictures.refuses("two live cameras or two recordings", T.camera, { "pair", left = left, right = "docs/room.jpg" })
    assert.is_true(left.closed)
  end)

  it("gives every frame of two videos, and ends with the shorter", function()
    local folder = files.folder()
    finally(function()
      files.remove(folder)
    end)
    files.ffmpeg(
      "-f lavfi -i testsrc=s=64x48:r=10,format=yuv420p -frames 6 %s -frames 5 %s",
      folder .. "/l.y4m",
      folder .. "/r.y4m"
    )
    local camera, indices = T.camera({ "pair", left = folder .. "/l.y4m", right = folder .. "/r.y4m", width = 32 }), {}
    for frame in camera.read, camera do
      indices[#indices + 1] = frame.index
      assert.same({ 32, frame.image:bytes() }, { frame.right.width, frame.right:bytes() })
    end
    assert.same({ 0, 1, 2, 3, 4 }, indices)
  end)
end)
