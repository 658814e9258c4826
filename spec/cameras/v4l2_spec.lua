-- V4L2 capture against a fake device. The kernel's own test driver is in spec/system/machine_spec.lua.
local files = require("spec.support.files")
local runs = require("spec.support.runs")
local webcam = require("spec.support.webcam")

describe("a V4L2 camera", function()
  local scratch = runs.scratch(before_each, after_each)
  local function check(source)
    return webcam.check(scratch, source)
  end

  it("converts every raw format, with rows that are padded by an odd number of bytes", function()
    -- The left half is (200, 60, 30) and the right (20, 100, 220); Y, U and V are by BT.601, limited range.
    check([[
      local function rows(left, right, count) return (left:rep(16) .. right:rep(16) .. ("\255"):rep(7)):rep(count) end
      local c = string.char
      local formats = {
        YUYV = { 135, rows(c(101, 94, 101, 192), c(93, 193, 93, 84), 48) },
        UYVY = { 135, rows(c(94, 101, 192, 101), c(193, 93, 84, 93), 48) },
        NV12 = { 71, rows(c(101, 101), c(93, 93), 48) .. rows(c(94, 192), c(193, 84), 24) },
        RGB3 = { 199, rows(c(200, 60, 30):rep(2), c(20, 100, 220):rep(2), 48) },
        BGR3 = { 199, rows(c(30, 60, 200):rep(2), c(220, 100, 20):rep(2), 48) },
        GREY = { 71, rows(c(3, 3), c(250, 250), 48), { 3 }, { 250 } },
      }
      for code, case in pairs(formats) do
        local device = webcam.plug("cam", { code .. " 64 48 100", stride = case[1], frames = { case[2] } })
        local camera = T.camera { "v4l2", device = device }
        local image = camera:read().image
        assert.same({ 64, 48, 100, true }, { camera.width, camera.height, camera.fps, camera.live })
        for _, y in ipairs { 0, 47 } do
          media.assert_pixel(case[3] or { 200, 60, 30 }, image, 0, y, case[3] and 0 or 2)
          media.assert_pixel(case[4] or { 20, 100, 220 }, image, 63, y, case[3] and 0 or 2)
        end
        camera:close()
      end]])
  end)

  it("follows the matrix and the range that the device states", function()
    -- (200, 60, 30) by BT.709 in limited range, and by BT.601 in full range.
    check([[
      for _, case in ipairs { { 91, 101, 191, colorspace = 3 }, { 98, 89, 200, range = 1 } } do
        local frame = string.char(case[1], case[2], case[1], case[3]):rep(32 * 48)
        webcam.plug("cam", { "YUYV 64 48 100", colorspace = case.colorspace, range = case.range, frames = { frame } })
        media.assert_pixel({ 200, 60, 30 }, T.camera({ "v4l2", device = "cam" }):read().image, 9, 9, 2)
      end]])
  end)

  it("decodes MJPEG without Huffman tables, saves it as a whole JPEG, and skips what is damaged", function()
    local source = "-f lavfi -i testsrc=s=64x48 -frames 1 -pix_fmt yuvj422p -huffman default -q 2 %s"
    files.ffmpeg(source, scratch.folder .. "/whole.jpg")
    check([[
      local whole = files.read("whole.jpg")
      local at = whole:find("\255\196", 1, true)
      local bare = whole:sub(1, at - 1) .. whole:sub(at + 2 + whole:byte(at + 2) * 256 + whole:byte(at + 3))
      assert.is_nil(bare:find("\255\196", 1, true))
      webcam.plug("cam", { "MJPG 64 48 100", frames = { bare, bare:sub(1, #bare - 500), "junk", "" } })
      local camera, expected = T.camera { "v4l2", device = "cam" }, T.image("whole.jpg"):plane("g")
      for _ = 1, 4 do
        local frame = camera:read()
        assert.equal(0, frame.index % 4)
        assert.is_true((frame.image:plane("g") - expected):abs():mean() < 0.02)
        frame.image:save("saved.jpg")
      end
      assert.truthy(files.read("saved.jpg"):find("\255\196", 1, true))
      for _ = 1, 200 do
        if camera:status().damaged == 0 then camera:read() end
      end
      assert.is_true(camera:status().damaged > 0)]])
  end)

  it("skips frames that are flagged or short, and names a camera that sends only those", function()
    check([[
      local whole = ("\9"):rep(64 * 48)
      webcam.plug("cam", { flag_every = 3, frames = { ("\1"):rep(64 * 48), whole, whole:sub(2) } })
      local camera = T.camera { "v4l2", device = "cam", reconnect = false }
      for _ = 1, 5 do
        local frame = camera:read()
        assert.same({ 0, whole }, { frame.index % 3, frame.image:bytes() })
      end
      camera:close()
      webcam.plug("cam", { flag_every = 1 })
      local message = webcam.failure("garbled", T.camera, { "v4l2", device = "cam", timeout = 0.5 })
      assert.matches("only damaged frames", message)]])
  end)

  it("gives the kernel's stamp less the latency, and counts drops across a wrap of the sequence", function()
    check([[
      webcam.plug("cam", { age_ms = 20000, sequence = 2 ^ 32 - 8 })
      local before = T.clock()
      local camera = T.camera { "v4l2", device = "cam", latency = 10 }
      local first = camera:read()
      assert.is_true(first.index == 0 and first.time > before - 30 and first.time < T.clock() - 30)
      local later, reads = first, 1
      while later.index < 20 do
        uv.sleep(100)
        later, reads = camera:read(), reads + 1
      end
      assert.near(later.index / 100, later.time - first.time, 1e-4)
      assert.same({ reads, later.index + 1 - reads }, { camera:status().frames, camera:status().dropped })]])
  end)

  it("gives no frame from before a given time, nor from a queue that filled while the process was paused", function()
    check([[
      local camera = T.camera { "v4l2", device = webcam.plug("cam", { age_ms = 100 }) }
      local moved = T.clock()
      assert.is_true(camera:read_after(moved).time - 1 / camera.fps >= moved)
      local paused = T.clock()
      os.execute(("kill -STOP %d; sleep 0.8; kill -CONT %d"):format(uv.os_getpid(), uv.os_getpid()))
      local old = 0 -- One may have been on its way when the pause began.
      while camera:read().time < paused + 0.6 do old = old + 1 end
      assert.is_true(old <= 1)]])
  end)

  it("says whether a frame is waiting, and tells a stall from an unplug", function()
    check([[
      local camera = T.camera { "v4l2", device = webcam.plug("cam", {}), timeout = 0.5, reconnect = false }
      while not camera:ready() do uv.sleep(1) end
      webcam.plug("cam", { stall = 1 })
      local empty = false
      assert.matches("^camera cam: .* sent no frame for 0.5 s", webcam.failure("stall", function()
        while true do
          empty = empty or not camera:ready()
          camera:read()
        end
      end))
      assert.is_true(empty and camera:ready())
      camera = T.camera { "v4l2", device = webcam.plug("cam", {}), reconnect = false }
      os.remove("cam")
      assert.matches("unplugged", webcam.loss("hangup", camera))]])
  end)

  it("reconnects and locks again, but not to another camera that takes its name", function()
    check([[
      local camera = T.camera { "v4l2", device = webcam.plug("cam", { exposure = 1 }), exposure = 0.005 }
      local before = camera:read()
      os.remove("cam.log")
      webcam.plug("cam", { exposure = 1, plug = 2 })
      repeat camera:read() until camera:status().reconnects == 1
      local after = camera:read()
      assert.is_true(after.index > before.index + 15 and after.time > before.time + 0.15)
      assert.equal(50, select(2, webcam.writes("cam")).exposure)
      camera:close()
      camera = T.camera { "v4l2", device = "cam", exposure = false, reconnect = 0.3 }
      webcam.plug("cam", { model = 2, plug = 3 })
      assert.matches("did not come back within 0.3 s", webcam.loss("hangup", camera))]])
  end)

  it("ends a run as incomplete, with its rows, when the camera stays away", function()
    local output, status = webcam.run(
      scratch,
      [[
      local spot = media.samples(96, 72, function(x, y) return math.abs(x - 30) + math.abs(y - 20) < 8 and 255 or 0 end)
      webcam.plug("cam", { "GREY 96 72 100", frames = { spot } })
      local g = T.gaze { camera = { "v4l2", device = "cam", reconnect = 0.1 } }
      g:on("saccade", function(row) mark("rows", row.n) os.remove("cam") end)
      g:run { seconds = 60 }]]
    )
    runs.assert_exit(3, "camera cam: it was unplugged", output, status)
    local _, rows = scratch:read("rows"):gsub("\n", "")
    assert.is_true(rows > 0)
    assert.equal(rows, select(2, scratch:read("out/rows.jsonl"):gsub("\n", "")))
  end)

  it("explains each way of failing to start", function()
    check([[
      local function refusal(cause, setup, keys)
        keys = keys or {}
        keys[1], keys.device = "v4l2", keys.device or webcam.plug("cam", setup)
        return webcam.failure(cause, T.camera, keys)
      end
      assert.matches("^camera nowhere: there is no such device", refusal("missing", {}, { device = "nowhere" }))
      assert.matches("not a video device", refusal("unsupported", {}, { device = "script.lua" }))
      assert.matches("usermod %-aG video", refusal("permission", { open_error = 13 }))
      assert.matches("in use", refusal("busy", { format_error = 16, exposure = 1 }))
      assert.matches("mjpeg.*smaller size.*another bus", refusal("bandwidth", { stream_error = 28, exposure = 1 }))
      assert.matches("gives no pictures", refusal("unsupported", { metadata = 1 }))
      assert.matches("offers H264 64x48", refusal("unsupported", { "H264 64 48 30" }))
      assert.matches("offers gray 64x48", refusal("unsupported", {}, { format = "nv12" }))
      assert.same({}, (webcam.writes("cam")))]])
  end)

  it("chooses the least mode that covers the size at the rate, and takes what the device answers", function()
    check([[
      local modes = { "YUYV 64 48 50", "YUYV 128 96 50", "YUYV 256 144 20", "RGB3 256 144 50", "GREY 100 80 50" }
      local function chosen(keys)
        keys[1], keys.device = "v4l2", webcam.plug("cam", modes)
        local camera = T.camera(keys)
        local mode, image = camera:status().mode, camera:read().image
        camera:close()
        return ("%s %d: %dx%d"):format(mode.format, mode.width, image.width, image.height)
      end
      assert.equal("yuyv 128: 100x80", chosen { width = 100, height = 80 })
      assert.equal("rgb 256: 160x90", chosen { width = 160 })
      assert.equal("yuyv 256: 160x90", chosen { width = 160, fps = 20 })
      assert.equal("yuyv 128: 64x48", chosen { width = 64, height = 48, stereo = true })
      assert.equal("yuyv 128: 8x6", chosen { width = 8, capture = { width = 128, height = 96 } })
      modes.stubborn = 1
      assert.equal("yuyv 64: 64x48", chosen {})]])
  end)

  it("is listed with its stable name, modes and controls, and opens by that name", function()
    check([[
      files.output { "mkdir", "-p", "dev/v4l/by-id" }
      webcam.plug("dev/video2", { "YUYV 64 48 100", "YUYV 64 48 15", "H264 640 480 30", focus = 1, absolute = 1 })
      webcam.plug("dev/video3", { metadata = 1 })
      webcam.plug("dev/video10", { open_error = 13 })
      uv.fs_symlink("../../video2", "dev/v4l/by-id/usb-cam")
      local found = require("tectum.cameras.v4l2").list("dev")
      assert.same({ 3, "Webcam 0", "dev/v4l/by-id/usb-cam" }, { #found, found[1].name, found[1].by_id })
      assert.same({ true, false, "permission" }, { found[1].captures, found[2].captures, found[3].problem.cause })
      local modes = found[1].modes
      assert.same({ 3, "yuyv", 64, 48, 15 }, { #modes, modes[2].format, modes[2].width, modes[2].height, modes[2].fps })
      assert.same({ true, false }, { modes[1].usable, modes[3].usable })
      assert.same({ min = 0, max = 250, step = 5 }, found[1].controls.focus)
      assert.near(45, found[1].controls.tilt.max, 1e-9)
      assert.is_nil(found[1].controls.exposure)
      assert.equal(64, T.camera({ "v4l2", device = found[1].by_id }):read().image.width)]])
  end)

  describe("with controls", function()
    local AS_FOUND =
      { auto_exposure = 3, exposure = 9, priority = 1, auto_focus = 1, focus = 30, auto_white = 1, white = 4000 }
    local OPEN = [[
      webcam.plug("cam", { exposure = 1, focus = 1, white = 1 })
      local camera = T.camera { "v4l2", device = "cam", exposure = 0.008, focus = 42, white_balance = 9000 }
      assert.same({ auto_exposure = 1, exposure = 80, priority = 0, auto_focus = 0, focus = 40, auto_white = 0,
        white = 6500 }, (select(2, webcam.writes("cam"))))
    ]]

    it("locks the exposure at the brightness that the camera chose, not at the default that it reports", function()
      check([[
        local camera = T.camera { "v4l2", device = webcam.plug("cam", { exposure = 1, focus = 1, white = 1 }) }
        local _, values = webcam.writes("cam")
        assert.same({ 1, 0, 0, 0 }, { values.auto_exposure, values.priority, values.auto_focus, values.auto_white })
        media.assert_pixel({ 120 }, camera:read().image, 0, 0, 10)
        assert.near(0.006, camera:status().exposure, 0.001)]])
      assert.same(AS_FOUND, (select(2, webcam.writes(scratch.folder .. "/cam"))))
    end)

    for name, ending in pairs({
      ["on close"] = "camera:close() kill('sigkill', uv.os_getpid())",
      ["after an error"] = "error('oops')",
      ["on os.exit"] = "os.exit(0)",
      ["after SIGINT"] = "uv.kill(uv.os_getpid(), 'sigint') while true do camera:read() end",
      ["after a second SIGTERM"] = "pcall(kill, 'sigterm', uv.os_getpid()) kill('sigterm', uv.os_getpid())",
    }) do
      it("restores them " .. name, function()
        local output = webcam.run(scratch, OPEN .. "mark('opened', '') " .. ending)
        assert.is_true(scratch:has("opened"), output)
        assert.same(AS_FOUND, (select(2, webcam.writes(scratch.folder .. "/cam"))))
      end)
    end

    it("restores them at a signal, and locks them again if the script goes on", function()
      check(OPEN .. [[
        pcall(kill, "sigint", uv.os_getpid())
        assert.equal(3, select(2, webcam.writes("cam")).auto_exposure)
        repeat camera:read() until select(2, webcam.writes("cam")).white == 6500
        assert.equal(80, select(2, webcam.writes("cam")).exposure)]])
    end)

    it("leaves alone those that are off, and only warns of one that is missing", function()
      local output = check([[
        local camera = T.camera { "v4l2", device = webcam.plug("cam", { exposure = 1 }), exposure = false, focus = 10 }
        assert.same({}, (webcam.writes("cam")))
        assert.is_false(camera:status().focus)]])
      assert.matches("warning: camera cam cannot set its focus", output)
      assert.not_matches("white_balance", output)
    end)
  end)
end)
