local file_camera = require("tectum.cameras.file")
local files = require("spec.support.files")
local media = require("tectum.core.media")
local support = require("spec.support.media")
local shape, assert_pixel = support.shape, support.assert_pixel

describe("reading a video", function()
  local folder
  setup(function()
    folder = files.folder()
  end)
  teardown(function()
    files.remove(folder)
  end)

  local function made(name, options, input)
    local path = folder .. "/" .. name
    files.ffmpeg(options .. " %s", input or path, path)
    return path
  end

  -- Twelve frames at 10 a second. Frame n is flat, at level 20 n.
  local COUNTER = "-f lavfi -i color=s=34x18:r=10:d=1.2,format=rgb24,geq=r=20*N:g=20*N:b=20*N "
  local B_FRAMES = "-c:v libx264 -pix_fmt yuv420p -x264-params bframes=3:b-adapt=0:scenecut=0:qp=4 "

  local function assert_counts(path, time_of)
    local images, times, info = support.read_all(path)
    assert.equal(12, #images)
    assert.is_false(info.still)
    for n = 0, 11 do
      local image = images[n + 1]
      assert_pixel({ 20 * n, 20 * n, 20 * n }, image, image.width - 1, image.height - 1, 3)
      assert.near(time_of and time_of(n) or n / 10, times[n + 1], 1e-9)
    end
    return images[1], info
  end

  for _, name in ipairs({ "b.mp4", "b.mkv", "b.avi", "b.ts", "b.h264" }) do
    it("gives every frame once, in order and from time 0, with B-frames in " .. name, function()
      local _, info = assert_counts(made(name, COUNTER .. B_FRAMES))
      assert.equal(10, info.fps)
    end)
  end

  it("keeps uneven times", function()
    local path = made("uneven.mp4", COUNTER .. "-vf setpts=N*N+30 -vsync passthrough " .. B_FRAMES)
    assert_counts(path, function(n)
      return n * n / 10
    end)
  end)

  it("reads 10 bits", function()
    assert_counts(made("deep.mp4", COUNTER .. "-c:v libx264 -qp 0 -pix_fmt yuv420p10le"))
  end)

  it("reads an odd size", function()
    local first = assert_counts(made("odd.mkv", COUNTER .. "-vf scale=33:17,setsar=1 -c:v ffv1 -pix_fmt yuv420p"))
    assert.equal("33x17 rgb", shape(first))
  end)

  it("reads a Motion JPEG stream to its end", function()
    assert.equal(12, #support.read_all(made("stream.mjpeg", COUNTER)))
  end)

  it("keeps gray video gray", function()
    local images = support.read_all(made("gray.mkv", COUNTER .. "-c:v ffv1 -pix_fmt gray"))
    assert.equal(("\220"):rep(34 * 18), images[12]:bytes())
  end)

  for name, cover_art in pairs({
    ["sound.mp4"] = "-i %s -map 1 -map 0 -map 2 -c:v:1 copy -disposition:v:1 attached_pic",
    ["sound.mkv"] = "-attach %s -map 1 -map 0 -metadata:s:t mimetype=image/jpeg",
  }) do
    it("passes over a longer audio track and cover art in " .. name, function()
      local cover = files.write(folder .. "/cover.jpg", support.jpeg({ { { 255 } } }, {}))
      assert_counts(made(name, COUNTER .. "-f lavfi -i sine=d=3 " .. cover_art .. " -c:a aac", cover))
    end)
  end

  it("refuses audio whose only picture is its cover", function()
    local cover = files.write(folder .. "/cover.jpg", support.jpeg({ { { 255 } } }, {}))
    local path = made("song.m4a", "-f lavfi -i sine=d=0.1 -i %s -c:v copy -disposition:v attached_pic", cover)
    support.assert_fails(path, "it holds no video", media.open, path)
  end)

  it("picks a frame by its index", function()
    local path = made("pick.mp4", COUNTER .. B_FRAMES)
    for _, n in ipairs({ 0, 5, 11 }) do
      assert_pixel({ 20 * n, 20 * n, 20 * n }, media.read_image(path, n), 0, 0, 3)
    end
    support.assert_fails(path, "its last frame is 11", media.read_image, path, 12)
    for _, index in ipairs({ -1, 0.5, "1", 0 / 0 }) do
      assert.equal("usage", select(2, pcall(media.read_image, path, index)).kind)
    end
  end)

  -- Black, with a white top left corner.
  local CORNER = "-f lavfi -i color=s=48x32:d=0.04,drawbox=0:0:8:8:white:fill "

  it("turns and mirrors as the display matrix says", function()
    local bytes = files.read(made("upright.mp4", CORNER))
    local at = bytes:find("tkhd", 1, true) + 44
    local function fixed(value)
      return support.big_endian(value * 65536, 4)
    end
    for _, m in ipairs({
      { 1, 0, 0, 1 },
      { 0, 1, -1, 0 },
      { -1, 0, 0, -1 },
      { 0, -1, 1, 0 },
      { -1, 0, 0, 1 },
      { 1, 0, 0, -1 },
      { 0, 1, 1, 0 },
      { 0, -1, -1, 0 },
    }) do
      local matrix = fixed(m[1]) .. fixed(m[2]) .. fixed(0) .. fixed(m[3]) .. fixed(m[4])
      local path = files.write(folder .. "/turned.mp4", bytes:sub(1, at - 1) .. matrix .. bytes:sub(at + #matrix))
      local image = media.read_image(path)
      assert.equal(m[1] == 0 and "32x48 rgb" or "48x32 rgb", shape(image))
      -- ISO 14496-12 shows (x, y) at (a x + c y, b x + d y), so a negative entry sends the corner across.
      local x, y = m[1] + m[3] < 0 and image.width - 1 or 0, m[2] + m[4] < 0 and image.height - 1 or 0
      assert_pixel({ 255, 255, 255 }, image, x, y, 8)
    end
  end)

  it("stretches pixels that are not square", function()
    local image = media.read_image(made("wide.mp4", CORNER .. "-vf setsar=2 -qp 0"))
    assert.equal("96x32 rgb", shape(image))
    assert_pixel({ 255, 255, 255 }, image, 12, 3, 3)
    assert_pixel({ 0, 0, 0 }, image, 19, 3, 3)
  end)

  it("keeps the first size, and time going, where two recordings are joined", function()
    local first, second = made("1.ts", COUNTER .. B_FRAMES), made("2.ts", COUNTER .. "-s 64x48 " .. B_FRAMES)
    local images, times = support.read_all(files.write(folder .. "/both.ts", files.read(first) .. files.read(second)))
    assert.equal(24, #images)
    assert.equal("34x18 rgb", shape(images[24]))
    assert_pixel({ 220, 220, 220 }, images[24], 33, 17, 3)
    assert.near(2.3, times[24], 1e-9)
  end)

  for _, case in ipairs({
    { "-colorspace bt709 -color_range tv", kr = 0.2126, kb = 0.0722 },
    { "-colorspace bt709 -color_range pc", kr = 0.2126, kb = 0.0722, full = true },
    { "-colorspace bt2020nc", kr = 0.2627, kb = 0.0593 },
    { "", kr = 0.299, kb = 0.114 },
  }) do
    it("converts color as tagged: " .. case[1], function()
      local raw = files.write(folder .. "/raw", ("\100"):rep(256) .. ("\90"):rep(64) .. ("\190"):rep(64))
      local options = "-f rawvideo -s 16x16 -pix_fmt yuv420p -i %s -c:v ffv1 " .. case[1]
      local image = media.read_image(made("color.mkv", options, raw))
      local y, chroma_gain = case.full and 100 or (100 - 16) * 255 / 219, case.full and 1 or 255 / 224
      local r = y + 2 * (1 - case.kr) * (190 - 128) * chroma_gain
      local b = y + 2 * (1 - case.kb) * (90 - 128) * chroma_gain
      assert_pixel({ r, (y - case.kr * r - case.kb * b) / (1 - case.kr - case.kb), b }, image, 8, 8, 2.5)
    end)
  end

  local BUSY = "-f lavfi -i testsrc2=s=64x48:r=10:d=3 -g 1 "

  for _, case in ipairs({ { "cut.mp4", "-movflags faststart" }, { "cut.mkv", "" }, { "cut.avi", "" } }) do
    it("gives the whole frames of " .. case[1] .. ", then says that it is cut short", function()
      local whole = made(case[1], BUSY .. case[2])
      local expected, path, count = support.read_all(whole), support.cut(whole, 0.6), 0
      local reader = media.open(path)
      support.assert_fails(path, "cut short after frame", function()
        for image in reader.read, reader do
          count = count + 1
          assert.is_true(expected[count]:bytes() == image:bytes())
        end
      end)
      reader:close()
      assert.near(17, count, 4)
    end)
  end

  it("refuses an MP4 that lost its index", function()
    local path = support.cut(made("no_index.mp4", BUSY), 0.6)
    support.assert_fails(path, "damaged or cut short", media.open, path)
  end)

  describe("as a camera", function()
    it("numbers the frames from 0, and stays at the end", function()
      local camera = file_camera.new({ path = made("camera.mp4", COUNTER) })
      assert.same({ 10, false }, { camera.fps, camera.still })
      for n = 0, 11 do
        local frame = camera:read()
        assert.same({ n, n / 10, "34x18 rgb" }, { frame.index, frame.time, shape(frame.image) })
      end
      assert.is_nil(camera:read())
      assert.is_nil(camera:read())
      camera:close()
      camera:close()
      assert.error_matches(function()
        camera:read()
      end, "closed")
    end)

    it("takes a picture for one frame", function()
      local camera = file_camera.new({ path = files.write(folder .. "/a.jpg", support.jpeg({ { { 9 } } }, {})) })
      assert.same({ 30, true, 0 }, { camera.fps, camera.still, camera:read().index })
      assert.is_nil(camera:read())
      camera:close()
    end)
  end)
end)
