local T = require("tectum")
local files = require("spec.support.files")
local media = require("tectum.core.media")
local support = require("spec.support.media")
local uv = require("luv")
local shape, assert_pixel, assert_fails = support.shape, support.assert_pixel, support.assert_fails

local SPECKLE = support.image(67, 45, support.speckle)

--- The samples of a file, as the ffmpeg command decodes them.
local function decoded(path, layout)
  return files.ffmpeg("-i %s -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt %s -", path, layout)
end

local function probed(path, entries)
  return files.output({ "ffprobe", "-v", "error", "-show_entries", entries, "-of", "default=nw=1", path })
end

--- Runs `action` while no file can grow past 1000 bytes, as on a disk that fills up.
local function with_full_disk(action)
  local function limit(bytes)
    files.output({ "prlimit", "--pid", ("%d"):format(uv.os_getpid()), "--fsize=" .. bytes .. ":" })
  end
  local signal = uv.new_signal()
  signal:start("sigxfsz", function() end)
  limit("1000")
  local ok, err = pcall(action)
  limit("unlimited")
  signal:close()
  uv.run("nowait")
  assert(ok, err)
end

describe("writing", function()
  local folder
  before_each(function()
    folder = files.folder()
  end)
  after_each(function()
    files.remove(folder)
  end)

  describe("a picture", function()
    for _, name in ipairs({ "a.png", "a.TIF", "a.bmp" }) do
      it("keeps every pixel in " .. name, function()
        local path = folder .. "/" .. name
        media.write_image(path, SPECKLE)
        assert.equal(SPECKLE:bytes(), decoded(path, "rgb24"))
        media.write_image(path, support.flat(1, 1, 77))
        assert.equal("\77", media.read_image(path):bytes():sub(1, 1))
      end)
    end

    it("keeps colors and grays in a JPEG", function()
      local path = folder .. "/a.Jpeg"
      media.write_image(path, support.flat(9, 3, 200, 100, 30))
      assert_pixel({ 200, 100, 30 }, media.read_image(path), 8, 2, 1)
      media.write_image(path, support.flat(9, 3, 30))
      assert_pixel({ 30, 30, 30 }, media.read_image(path), 8, 2, 0)
      assert.equal("\255\216", files.read(path):sub(1, 2))
    end)

    it("scales a map to 16 bits, clamped, with NaN as 0", function()
      local map, path = T.map(7, 1), folder .. "/map.png"
      for x, value in ipairs({ -5, -1, 0, 2, 3, 1e30 }) do
        map:set(x, 0, value)
      end
      local ones = T.map(7, 1) + 1
      ones:set(0, 0, 0)
      media.write_gray16(path, map / ones, -1, 3)
      assert.equal("\0\0" .. "\0\0" .. "\0\0" .. "\64\0" .. "\191\255" .. "\255\255\255\255", decoded(path, "gray16be"))
      media.write_gray16(path, map, 2, 2)
      assert.equal(("\0"):rep(7), media.read_image(path):bytes())
    end)

    it("takes every name literally", function()
      local names = { "%03d.png", "a:b.png", "é à.png" }
      for _, name in ipairs(names) do
        media.write_image(folder .. "/" .. name, SPECKLE)
      end
      assert.same(names, files.list(folder))
    end)

    it("follows a link, and keeps the old file's mode", function()
      local path = files.write(folder .. "/a.png", "old")
      assert(uv.fs_chmod(path, tonumber("600", 8)))
      assert(uv.fs_symlink("a.png", folder .. "/link.png"))
      media.write_image(folder .. "/link.png", SPECKLE)
      assert.equal(SPECKLE:bytes(), media.read_image(path):bytes())
      assert.equal(tonumber("600", 8), uv.fs_stat(path).mode % 512)
    end)

    it("leaves the old file whole when the disk fills", function()
      local path = files.write(folder .. "/a.bmp", "old")
      with_full_disk(function()
        assert_fails(path, "File too large", media.write_image, path, SPECKLE)
      end)
      assert.equal("old", files.read(path))
      assert.same({ "a.bmp" }, files.list(folder))
    end)

    it("says why it cannot write", function()
      assert(uv.fs_mkdir(folder .. "/folder.png", 448))
      local causes = { ["a.xyz"] = "end in .png", ["no/a.png"] = "not exist", ["folder.png"] = "a folder" }
      for name, cause in pairs(causes) do
        local path = folder .. "/" .. name
        assert_fails(path, cause, media.write_image, path, SPECKLE)
        assert_fails(path, cause, media.write_gray16, path, T.map(1, 1), 0, 1)
      end
      assert.same({ "folder.png" }, files.list(folder))
    end)
  end)

  describe("a video", function()
    local function started(name, image, times)
      local path = folder .. "/" .. name
      local writer = media.create_video(path, { fps = 10 })
      for _, time in ipairs(times) do
        writer:write(image, time)
      end
      return writer, path
    end

    local function written(name, image, times)
      local writer, path = started(name, image, times)
      writer:finish()
      return path
    end

    local FOUR_SECONDS = {}
    for n = 0, 39 do
      FOUR_SECONDS[n + 1] = n / 10
    end

    it("is tagged 4:2:0 H.264 with its index in front, and has the right colors", function()
      local path = written("a.mp4", support.flat(32, 16, 200, 100, 30), FOUR_SECONDS)
      local facts = probed(path, "stream")
      for fact in ("codec_name=h264 pix_fmt=yuv420p color_space=bt709 color_range=tv nb_frames=40"):gmatch("%S+") do
        assert.matches(fact .. "\n", facts, 1, true)
      end
      assert.matches("\nduration=4.000000\n", facts, 1, true)
      local bytes = files.read(path)
      assert.is_true(bytes:find("moov", 1, true) < bytes:find("mdat", 1, true))
      local r, g, b = decoded(path, "rgb24"):byte(1, 3)
      assert_pixel({ r, g, b }, support.flat(1, 1, 200, 100, 30), 0, 0, 2)
    end)

    it("rounds odd sides up by repeating the edge, and takes gray", function()
      for _, level in ipairs({ 0, 90, 255 }) do
        local image = media.read_image(written("odd.mp4", support.flat(33, 1, level), { 0 }))
        assert.equal("34x2 rgb", shape(image))
        assert_pixel({ level, level, level }, image, 33, 1, 2)
      end
    end)

    for _, name in ipairs({ "é %d:.MP4", "a.mov", "a.mkv" }) do
      it("keeps uneven times, and parts repeated ones by 1 ms, in " .. name, function()
        local _, times = support.read_all(written(name, SPECKLE, { 100, 100.02, 100.02, 99, 100.7, 103, 103.01 }))
        assert.same({ 0, 0.02, 0.021, 0.022, 0.7, 3, 3.01 }, times)
        assert.same({ name }, files.list(folder))
      end)

      it("gives the same bytes again, whether finished or closed, in " .. name, function()
        local first = files.read(written(name, SPECKLE, FOUR_SECONDS))
        local writer, path = started(name, SPECKLE, FOUR_SECONDS)
        writer:close()
        assert.is_true(first == files.read(path))
      end)

      it("leaves all but the last second readable if it is never finished, in " .. name, function()
        local writer, path = started(name, SPECKLE, FOUR_SECONDS)
        local on_disk = files.write(folder .. "/copy", files.read(path))
        writer:close()
        assert.is_true(#support.read_all(on_disk) >= 30)
      end)
    end

    it("fails at once on a bad name", function()
      for name, cause in pairs({ ["a.gif"] = "end in .mp4", ["no/a.mp4"] = "does not exist" }) do
        assert_fails(name, cause, media.create_video, folder .. "/" .. name, { fps = 10 })
      end
    end)

    it("leaves an old file alone until it has a frame", function()
      local path = files.write(folder .. "/a.mp4", "old")
      assert_fails(path, "no frames", written, "a.mp4", SPECKLE, {})
      assert.equal("old", files.read(path))
      assert.same({ "a.mp4" }, files.list(folder))
    end)

    it("reports a full disk, and again when finishing", function()
      local writer, path = started("a.mp4", SPECKLE, { 0 })
      with_full_disk(function()
        assert_fails(path, "File too large", function()
          for _, time in ipairs(FOUR_SECONDS) do
            writer:write(SPECKLE, time)
          end
        end)
      end)
      assert_fails(path, "File too large", writer.finish, writer)
    end)

    it("refuses a bad frame and goes on", function()
      local writer, path = started("a.mp4", SPECKLE, { 0 })
      local function assert_refused(message, image, time)
        assert.error_matches(function()
          writer:write(image, time)
        end, message, 1, true)
      end
      assert_refused("the image is 2x2 but", support.flat(2, 2, 0), 1)
      assert_refused("at most 16384 px", support.flat(16385, 1, 0), 1)
      assert_refused("must be an image", T.map(67, 45), 1)
      assert_refused("finite number", SPECKLE, 0 / 0)
      assert_refused("after the last frame", SPECKLE, 1e300)
      writer:write(SPECKLE, 1)
      writer:finish()
      assert_refused("closed", SPECKLE, 2)
      assert.same({ 0, 1 }, (select(2, support.read_all(path))))
    end)
  end)
end)
