local files = require("spec.support.files")
local media = require("tectum.core.media")
local support = require("spec.support.media")
local shape, assert_pixel = support.shape, support.assert_pixel

describe("reading a picture", function()
  local folder
  setup(function()
    folder = files.folder()
  end)
  teardown(function()
    files.remove(folder)
  end)

  local function saved(name, bytes)
    return files.write(folder .. "/" .. name, bytes)
  end

  --- The file that ffmpeg makes of raw samples.
  local function encoded(name, size, layout, samples, options)
    local path = folder .. "/" .. name
    local command = "-f rawvideo -s %s -pix_fmt %s -i %s " .. (options or "") .. " %s"
    files.ffmpeg(command, size, layout, saved("raw", samples), path)
    return path
  end

  local function assert_refused(path, cause)
    support.assert_fails(path, cause, media.read_image, path)
  end

  local RGB = support.samples(19, 7, support.speckle)
  local GRAY = support.samples(19, 7, function(x, y)
    return (support.speckle(x, y))
  end)

  for _, case in ipairs({
    { "rgb.png", "rgb24", RGB, RGB },
    { "rgba.png", "rgba", RGB:gsub("...", "%0\100"), RGB },
    { "gray.png", "gray", GRAY, GRAY },
    { "gray_alpha.png", "ya8", GRAY:gsub(".", "%0\100"), GRAY },
    { "gray_alpha_16.png", "ya16be", GRAY:gsub(".", "%0%0\100\100"), GRAY },
    { "rgba_16.png", "rgba64be", RGB:gsub("(.)(.)(.)", "%1%1%2%2%3%3\100\100"), RGB },
    { "rgb.bmp", "rgb24", RGB, RGB },
    { "lzw.tif", "rgb24", RGB, RGB, "-compression_algo lzw" },
    { "lossless.webp", "rgb24", RGB, RGB, "-lossless 1 -pix_fmt bgra" },
  }) do
    it("gives the exact pixels of " .. case[1], function()
      local image = media.read_image(encoded(case[1], "19x7", case[2], case[3], case[5]))
      assert.equal(case[4] == RGB and "19x7 rgb" or "19x7 gray", shape(image))
      assert.equal(case[4], image:bytes())
    end)
  end

  for _, name in ipairs({ "palette.png", "palette.gif" }) do
    it("looks up the colors of " .. name .. ", which is a still", function()
      local palette = "\30\20\10\255" .. "\0\100\200\255" .. ("\0\0\0\255"):rep(254) -- BGRA
      local images, _, info = support.read_all(encoded(name, "4x1", "pal8", "\0\1\1\0" .. palette))
      assert.equal(1, #images)
      assert.equal("\10\20\30\200\100\0\200\100\0\10\20\30", images[1]:bytes())
      assert.same({ still = true, frames = 1 }, info)
    end)
  end

  for layout, channels in pairs({ gray16be = 1, rgb48be = 3 }) do
    it("rounds every " .. layout .. " sample to the nearest level", function()
      local deep = support.samples(256, 256, function(x, y)
        return string.char(y, x):rep(channels):byte(1, -1)
      end)
      local expected = support.samples(256, 256, function(x, y)
        return string.char(math.floor((256 * y + x) * 255 / 65535 + 0.5)):rep(channels):byte(1, -1)
      end)
      assert.is_true(expected == media.read_image(encoded("deep.png", "256x256", layout, deep)):bytes())
    end)
  end

  for _, size in ipairs({ { 1, 1 }, { 259, 259 }, { 321, 241 }, { 640, 8 }, { 2, 333 } }) do
    local width, height = size[1], size[2]
    it(("fills a %dx%d JPEG to its last pixel"):format(width, height), function()
      -- FFmpeg's encoder discolors an odd edge, so whole blocks are encoded and the header is then cropped.
      local columns, rows = width + -width % 16, height + -height % 16
      local samples = ("\200\100\30"):rep(columns * rows)
      local bytes = files.read(encoded("flat.jpg", columns .. "x" .. rows, "rgb24", samples, "-q 1 -pix_fmt yuvj420p"))
      local before, after = bytes:match("^(.-\255\192...)....(.*)$")
      local cropped = before .. support.big_endian(height, 2) .. support.big_endian(width, 2) .. after
      local image = media.read_image(saved("flat.jpg", cropped))
      assert.equal(width .. "x" .. height .. " rgb", shape(image))
      assert_pixel({ 200, 100, 30 }, image, 0, 0, 2)
      assert_pixel({ 200, 100, 30 }, image, width - 1, height - 1, 2)
    end)
  end

  it("reads 6000x4000", function()
    local rows = ("\0"):rep(6000 * 4000 - 1) .. "\9"
    local image = media.read_image(saved("large.pgm", "P5 6000 4000 255\n" .. rows))
    assert.equal("6000x4000 gray", shape(image))
    assert.is_true(rows == image:bytes())
  end)

  it("converts baseline and progressive JPEG by the JFIF formula", function()
    local y, cb, cr = 120, 90, 180
    local rgb = { y + 1.402 * (cr - 128), y - 0.34414 * (cb - 128) - 0.71414 * (cr - 128), y + 1.772 * (cb - 128) }
    for _, progressive in ipairs({ false, true }) do
      local bytes = support.jpeg({ { { 255, 128, 128 }, { y, cb, cr } } }, { progressive = progressive })
      local image = media.read_image(saved("color.jpg", bytes))
      assert_pixel({ 255, 255, 255 }, image, 7, 7, 0)
      assert_pixel(rgb, image, 8, 0, 0.51)
    end
  end)

  it("converts the inks of a CMYK JPEG", function()
    local cyan, half_black = { 0, 255, 255, 255 }, { 255, 255, 255, 128 }
    local image = media.read_image(saved("cmyk.jpg", support.jpeg({ { cyan, half_black } }, {})))
    assert_pixel({ 0, 255, 255 }, image, 0, 0, 1)
    assert_pixel({ 128, 128, 128 }, image, 15, 7, 1)
  end)

  -- Stored as the rows "abc" and "def". EXIF says on which side a viewer shows row 0 and column 0.
  local SHOWN = { "abc def", "cba fed", "fed cba", "def abc", "ad be cf", "da eb fc", "fc eb da", "cf be ad" }
  for orientation, shown in ipairs(SHOWN) do
    it("turns a JPEG with EXIF orientation " .. orientation, function()
      local blocks = { { { 97 }, { 98 }, { 99 } }, { { 100 }, { 101 }, { 102 } } }
      local image = media.read_image(saved("turned.jpg", support.jpeg(blocks, { orientation = orientation })))
      local expected = shown:gsub("(%a+) ?", function(row)
        return row:gsub(".", ("%0"):rep(8)):rep(8)
      end)
      assert.equal(orientation <= 4 and "24x16 gray" or "16x24 gray", shape(image))
      assert.equal(expected, image:bytes())
    end)
  end

  it("turns a tall color JPEG", function()
    local column = {}
    for i = 1, 20 do
      column[i] = { { 10 * i, 128, 128 } }
    end
    local image = media.read_image(saved("tall.jpg", support.jpeg(column, { orientation = 6 })))
    assert.is_true(image:bytes() == support.samples(160, 8, function(x)
      local level = 200 - 10 * math.floor(x / 8)
      return level, level, level
    end))
  end)

  it("ignores a pixel aspect ratio, as picture viewers do", function()
    assert.equal("19x7 rgb", shape(media.read_image(encoded("wide.jpg", "19x7", "rgb24", RGB, "-vf setsar=2"))))
  end)

  it("takes only the first picture of a JPEG that carries a second", function()
    local bytes = support.jpeg({ { { 50 } } }, {}) .. support.jpeg({ { { 200 }, { 200 } } }, {})
    local path = saved("two.jpg", bytes)
    local images, times = support.read_all(path)
    assert.same({ 0 }, times)
    assert.equal(("\50"):rep(64), images[1]:bytes())
    support.assert_fails(path, "its last frame is 0", media.read_image, path, 1)
  end)

  it("tells the format by content, and takes every name literally", function()
    saved("1.jpg", support.jpeg({ { { 1 } } }, {}))
    local names = { "really_jpeg.png", "a.mp4", "bare", "A.JPG", "é à.jpg", "%d.jpg", "a:b.jpg", "*.jpg" }
    for level, name in ipairs(names) do
      local path = saved(name, support.jpeg({ { { 10 * level } } }, {}))
      assert_pixel({ 10 * level }, media.read_image(path), 0, 0, 0)
    end
    assert_refused("file:" .. folder .. "/1.jpg", "No such file")
    assert_refused("concat:" .. folder .. "/1.jpg", "No such file")
  end)

  it("loads FFmpeg at the first call, and keeps it silent", function()
    local script = [[
      require("tectum")
      local media = require("tectum.core.media")
      local function loaded() return io.open("/proc/self/maps"):read("*a"):find("libavcodec") ~= nil end
      print(loaded(), pcall(media.read_image, os.getenv("PICTURE")), loaded())
    ]]
    local damaged = support.cut(encoded("damaged.png", "19x7", "rgb24", RGB), 0.5)
    local lua = rawget(_G, "jit") and "luajit" or "lua5.4"
    assert.equal("false\tfalse\ttrue\n", files.output({ "env", "PICTURE=" .. damaged, lua, "-e", script }))
  end)

  it("refuses what is not a picture", function()
    saved("neighbor.jpg", support.jpeg({ { { 1 } } }, {}))
    assert_refused(folder .. "/missing.png", "No such file")
    assert_refused(folder, "it is a folder")
    assert_refused(saved("empty.png", ""), "the file is empty")
    assert_refused(saved("notes.txt", ("some words\n"):rep(500)), "not a picture or video")
    assert_refused(saved("list.jpg", "ffconcat version 1.0\nfile neighbor.jpg\n"), "not a picture or video")
    local playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nneighbor.jpg\n#EXT-X-ENDLIST\n"
    assert_refused(saved("list.m3u8", playlist), "not a picture or video")
    files.output({ "mkfifo", folder .. "/pipe.png" })
    assert_refused(folder .. "/pipe.png", "it is a pipe")
  end)

  for _, extension in ipairs({ "jpg", "png", "webp", "bmp", "tif", "gif", "ppm" }) do
    it("refuses a ." .. extension .. " that is cut short", function()
      local path = encoded("whole." .. extension, "96x64", "rgb24", support.samples(96, 64, support.speckle))
      assert.equal("96x64 rgb", shape(media.read_image(path)))
      for _, fraction in ipairs({ 0.3, 0.6, 0.9 }) do
        assert_refused(support.cut(path, fraction), "damaged or cut short")
      end
    end)
  end

  it("refuses a run-length BMP that is cut short", function()
    local function words(...)
      return (string.char(...):gsub(".", "%0\0\0\0"))
    end
    local header = "BM" .. words(96, 0, 62, 40, 4, 8) .. "\1\0\8\0" .. words(1, 34, 0, 0, 2, 0)
    local path = saved("runs.bmp", header .. words(0, 255) .. ("\4\1\0\0"):rep(8) .. "\0\1")
    assert.equal(("\0\0\255"):rep(32), media.read_image(path):bytes())
    assert_refused(support.cut(path, 0.9), "cut short")
  end)

  --- A TIFF of the rows "abc" and "def", with one more tag.
  local function tiff_with(tag, value)
    local tags = { { 256, 3 }, { 257, 2 }, { 258, 8 }, { 262, 1 }, { 273, 8 }, { 278, 2 }, { 279, 6 }, { tag, value } }
    table.sort(tags, function(a, b)
      return a[1] < b[1]
    end)
    local bytes = "MM\0*\0\0\0\14abcdef\0" .. string.char(#tags)
    for _, entry in ipairs(tags) do
      bytes = bytes .. support.big_endian(entry[1], 2) .. "\0\3\0\0\0\1" .. support.big_endian(entry[2], 2) .. "\0\0"
    end
    return saved("tagged.tif", bytes .. "\0\0\0\0")
  end

  it("turns a TIFF by its orientation tag", function()
    for orientation, shown in ipairs(SHOWN) do
      assert.equal(shown:gsub(" ", ""), media.read_image(tiff_with(274, orientation)):bytes())
    end
  end)

  it("refuses a tiled or JPEG-compressed TIFF, rather than show it blank", function()
    assert_refused(tiff_with(259, 7), "JPEG-compressed TIFF")
    assert_refused(tiff_with(322, 16), "tiled")
  end)

  it("refuses an oversize picture by its header", function()
    local png = files.read(encoded("small.png", "19x7", "rgb24", RGB))
    for _, side in ipairs({ 12000, 60000 }) do
      local huge = png:sub(1, 16) .. support.big_endian(side, 4):rep(2) .. png:sub(25)
      assert_refused(saved("huge.png", huge), side .. "x" .. side .. " is past the limit")
    end
    assert_refused(saved("long.pgm", "P5 40000 1 255\n" .. ("\0"):rep(40000)), "40000x1 is past the limit")
  end)
end)
