local T = require("tectum")

local function gray(width, height, ...)
  return T.image({ width = width, height = height, format = "gray", data = string.char(...) })
end

local function flat(width, height, level)
  return T.image({ width = width, height = height, format = "gray", data = string.char(level):rep(width * height) })
end

describe("T.correlate", function()
  it("gives the cosine by default, indexed by the patch's top left", function()
    local scores = T.correlate(gray(4, 1, 3, 4, 3, 0), gray(2, 1, 3, 4))
    assert.same({ 3, 1 }, { scores.width, scores.height })
    for x, expected in ipairs({ 1, 24 / 25, 3 / 5 }) do
      assert.near(expected, scores:get(x - 1, 0), 1e-6)
    end
  end)

  it("ignores brightness and contrast with zncc", function()
    local scores = T.correlate(gray(5, 1, 100, 120, 140, 120, 100), gray(3, 1, 1, 2, 3), { method = "zncc" })
    for x, expected in ipairs({ 1, 0, -1 }) do
      assert.near(expected, scores:get(x - 1, 0), 1e-6)
    end
  end)

  it("finds a patch where it was cut out, as sizes and formats alternate", function()
    local view = require("tectum.cameras.sim").new({ stereo = false, faults = false }):read().image
    for _, side in ipairs({ 51, 9, 120 }) do
      for _, image in ipairs({ view, view:gray() }) do
        for _, method in ipairs({ "cosine", "zncc" }) do
          local patch = image:crop({ x = 201, y = 77, width = side, height = side })
          local peak = T.correlate(image, patch, { method = method }):peak()
          assert.same({ 201, 77 }, { peak.x, peak.y })
          assert.near(1, peak.value, 1e-5)
        end
      end
    end
  end)

  it("scores black and flat pictures as 0 where the formula divides by 0", function()
    assert.same({ 0, 0 }, { T.correlate(flat(90, 70, 0), flat(9, 9, 7)):range() })
    assert.same({ 0, 0 }, { T.correlate(flat(90, 70, 7), flat(9, 9, 0)):range() })
    assert.same({ 0, 0 }, { T.correlate(flat(90, 70, 7), flat(9, 9, 200), { method = "zncc" }):range() })
    assert.near(1, T.correlate(flat(90, 70, 7), flat(9, 9, 200)):range(), 1e-5)
  end)

  it("names what is wrong with its input", function()
    local rgb = T.image({ width = 1, height = 1, format = "rgb", data = "abc" })
    for message, arguments in pairs({
      ["a 9x9 patch does not fit in a 5x20 image"] = { flat(5, 20, 1), flat(9, 9, 1) },
      ["the image is gray but the patch is rgb"] = { flat(5, 5, 1), rgb },
      ["patch must be an image"] = { rgb, T.map(1, 1) },
      ["did you mean 'zncc'"] = { rgb, rgb, { method = "ncc" } },
    }) do
      assert.error_matches(function()
        T.correlate(arguments[1], arguments[2], arguments[3])
      end, message, 1, true)
    end
  end)
end)
