local T = require("tectum")
local files = require("spec.support.files")
local pictures = require("spec.support.pictures")
local refuses = pictures.refuses

describe("an image", function()
  local rgb = T.image { width = 3, height = 2, format = "rgb", data = "abcdefghiABCDEFGHI" }
  local gray = T.image { width = 3, height = 2, format = "gray", data = "abcdef" }

  it("keeps its bytes, and tells its size and format", function()
    assert.same({ 3, 2, "rgb", "abcdefghiABCDEFGHI" }, { rgb.width, rgb.height, rgb.format, rgb:bytes() })
    assert.equal("image 3x2 gray", tostring(gray))
    assert.is_nil(gray.other)
    assert.is_nil(gray[1])
  end)

  it("crops up to its edges", function()
    assert.equal("DEFGHI", rgb:crop({ x = 1, y = 1, width = 2, height = 1 }):bytes())
    assert.equal("cf", gray:crop({ x = 2, y = 0, width = 1, height = 2 }):bytes())
  end)

  it("flips, keeping each pixel's color", function()
    assert.equal("ghidefabcGHIDEFABC", rgb:flip("x"):bytes())
    assert.equal("ABCDEFGHIabcdefghi", rgb:flip("y"):bytes())
    assert.equal("fedcba", gray:flip("xy"):bytes())
  end)

  it("gives planes in 0..1, and their mean as intensity and as gray", function()
    local pixel = T.image { width = 1, height = 1, format = "rgb", data = string.char(255, 51, 0) }
    for plane, expected in pairs { r = 1, g = 0.2, b = 0, intensity = 0.4 } do
      assert.near(expected, pixel:plane(plane):get(0, 0), 2e-8)
      assert.near(("f"):byte() / 255, gray:plane(plane):get(2, 1), 2e-8)
    end
    assert.equal(string.char(102), pixel:gray():bytes())
  end)

  it("interpolates linearly when enlarged", function()
    local ramp = T.image { width = 2, height = 1, format = "gray", data = string.char(0, 200) }
    assert.equal(string.char(0, 50, 150, 200), ramp:resize(4, 1):bytes())
  end)

  it("refuses mistakes by name", function()
    refuses(
      "data has 2 bytes, but 2x2 rgb pixels need 12",
      T.image,
      { width = 2, height = 2, format = "rgb", data = "ab" }
    )
    refuses("did you mean 'rgb'", T.image, { width = 1, height = 1, format = "rgba", data = "abcd" })
    refuses("height is missing", T.image, { width = 1, format = "gray", data = "a" })
    refuses("from 1 to 32768, not 1000000", T.image, { width = 1e6, height = 1, format = "gray", data = "a" })
    refuses("give a path", T.image, 7)
    refuses("did you mean 'frame'", T.image, "walk.mp4", { frames = 1 })
    refuses("3x1 box at (1, 0) must lie inside the 3x2", rgb.crop, rgb, { x = 1, y = 0, width = 3, height = 1 })
    refuses("box at (-1, 0) must lie inside", rgb.crop, rgb, { x = -1, y = 0, width = 1, height = 1 })
    refuses("box.y must be a whole number", rgb.crop, rgb, { x = 0, y = 0.5, width = 1, height = 1 })
    refuses("'x', 'y', 'xy', not 'z'", rgb.flip, rgb, "z")
    refuses("not 'red'", rgb.plane, rgb, "red")
    refuses("resize: height", rgb.resize, rgb, 2, 0)
    refuses("with a colon", rgb.bytes, io.stdout)
    refuses("image:save(", rgb.save, "a.png")
  end)

  describe("in a file", function()
    local folder
    setup(function()
      folder = files.folder()
    end)
    teardown(function()
      files.remove(folder)
    end)

    it("comes back as it was saved", function()
      rgb:save(folder .. "/rgb.png")
      assert.equal(rgb:bytes(), T.image(folder .. "/rgb.png"):bytes())
    end)

    it("may be any frame of a video", function()
      local video = folder .. "/count.mkv"
      files.ffmpeg("-f lavfi -i color=s=8x8:d=0.2,format=gray,geq=lum=40*N -c:v ffv1 %s", video)
      assert.near(0, T.image(video):plane("intensity"):mean(), 0.01)
      assert.near(120 / 255, T.image(video, { frame = 3 }):plane("intensity"):mean(), 0.01)
    end)
  end)
end)
