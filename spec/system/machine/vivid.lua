-- Runs inside the virtual machine, on the kernel's test driver.
local T = require("tectum")
local files = require("spec.support.files")
local media = require("spec.support.media")
local runs = require("spec.support.runs")
local tables = require("tectum.tables")
local uv = require("luv")
local webcam = require("spec.support.webcam")

local FPS = 10
local BARS = { { 1, 1, 1 }, { 1, 1, 0 }, { 0, 1, 1 }, { 0, 1, 0 }, { 1, 0, 1 }, { 1, 0, 0 }, { 0, 0, 1 }, { 0, 0, 0 } }

local function control(device, ...)
  files.output({ "v4l2-ctl", "-d", device, ... })
end

--- The driver draws eight bars at 75%, with text over their top.
local function assert_bars(image, first, last)
  first, last = first or 1, last or #BARS
  for bar = first, last do
    local x, color = math.floor((bar - first + 0.5) * image.width / (last - first + 1)), BARS[bar]
    media.assert_pixel({ 191 * color[1], 191 * color[2], 191 * color[3] }, image, x, image.height - 1, 4)
  end
end

describe("vivid", function()
  local scratch, camera = runs.scratch(before_each, after_each), nil
  local function open(keys)
    local usual = { "v4l2", device = "/dev/video0", capture = { width = 320, height = 180 }, fps = FPS, timeout = 20 }
    camera = T.camera(tables.merge(usual, keys))
  end
  after_each(function()
    if camera then
      camera:close()
    end
  end)

  it("is listed", function()
    local found = require("tectum.camera").list()
    assert.same({ 3, "/dev/video0", "vivid", true }, { #found, found[1].device, found[1].driver, found[2].captures })
    assert.is_true(#found[1].modes > 100 and found[1].modes[1].usable)
  end)

  for _, format in ipairs({ "yuyv", "uyvy", "nv12", "rgb", "bgr" }) do
    it("gives true colors in " .. format, function()
      open({ format = format })
      assert.same({ 320, 180, FPS, format }, { camera.width, camera.height, camera.fps, camera:status().mode.format })
      assert_bars(camera:read().image)
    end)
  end

  it("gives gray, and works through the multi-planar interface", function()
    open({ device = "/dev/video1", format = "gray" })
    local image = camera:read().image
    assert.is_true(image.format == "gray" and image:bytes():byte(-320) > 150 and image:bytes():byte(-1) < 20)
  end)

  it("honors padded rows", function()
    control("/dev/video0", "--set-fmt-video=width=320,height=180,pixelformat=YUYV,bytesperline=704")
    open({ format = "yuyv" })
    assert.equal(704, camera:status().mode.stride)
    assert_bars(camera:read().image)
  end)

  it("splits two eyes, and pairs two devices", function()
    open({ stereo = true, width = 80 })
    local frame = camera:read()
    assert_bars(frame.image, 1, 4)
    assert_bars(frame.right, 5, 8)
    camera = T.camera({ "pair", left = camera, right = { "v4l2", device = "/dev/video1", width = 320, fps = FPS } })
    for _ = 1, 3 do
      assert.is_true(math.abs(camera:read().skew) <= 0.5 / FPS)
    end
  end)

  it("is busy for a second owner", function()
    open()
    webcam.failure("busy", T.camera, { "v4l2", device = "/dev/video0" })
  end)

  it("gives a new frame after a pause of the reader, and counts the rest", function()
    open()
    local first = camera:read()
    uv.sleep(2000)
    local frame = camera:read()
    assert.is_true(frame.time > first.time + 1 and frame.time < T.clock() + 1 / FPS)
    assert.near(frame.time - first.time, frame.index / FPS, 1.5 / FPS)
    assert.equal(frame.index - 1, camera:status().dropped)
  end)

  it("gives none of the stale queue after a pause of the whole process", function()
    open()
    local paused, old = camera:read().time, 0
    os.execute(("kill -STOP %d; sleep 3; kill -CONT %d"):format(uv.os_getpid(), uv.os_getpid()))
    while camera:read().time < paused + 2.5 do
      old = old + 1
    end
    assert.is_true(old <= 1) -- One may have been on its way when the pause began.
  end)

  it("skips and counts damaged frames", function()
    open()
    local deadline = T.clock() + 60
    while camera:status().damaged == 0 and T.clock() < deadline do
      control("/dev/video0", "-c", "inject_v4l2_buf_flag_error=1")
      assert_bars(camera:read().image)
    end
    assert.is_true(camera:status().damaged > 0)
    assert_bars(camera:read_after(T.clock()).image)
  end)

  it("reconnects after an unplug", function()
    open({ device = "/dev/video2", reconnect = 30 })
    local before = camera:read()
    control("/dev/video2", "-c", "disconnect=1") -- It is back once nobody has it open.
    local frame = camera:read_after(T.clock())
    assert.equal(1, camera:status().reconnects)
    assert.is_true(frame.index > before.index)
    assert_bars(frame.image)
  end)

  it("ends a run as incomplete after an unplug", function()
    runs.assert_exit(
      3,
      "camera /dev/video2: it was unplugged",
      scratch:run([[
        local g = T.gaze { camera = { "v4l2", device = "/dev/video2", width = 160, fps = 10, reconnect = false } }
        g:on("frame", function() return once("pulled") and os.execute("v4l2-ctl -d /dev/video2 -c disconnect=1") end)
        g:run { seconds = 60 }]])
    )
  end)
end)
