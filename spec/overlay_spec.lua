local T = require("tectum")
local overlay = require("tectum.overlay")
local pictures = require("spec.support.pictures")
local tables = require("tectum.tables")

local function flat(width, height, level)
  return T.image { width = width, height = height, format = "gray", data = string.char(level):rep(width * height) }
end

describe("the overlay", function()
  local painter, frame = overlay.new(), flat(200, 150, 100)

  --- How far each pixel is from the plain frame, in 0..3.
  local function marks(parts)
    local drawn, change = painter:draw(tables.merge({ image = frame }, parts)), 0
    for _, plane in ipairs { "r", "g", "b" } do
      change = change + (drawn:plane(plane) - 100 / 255):abs()
    end
    return change
  end

  --- The middle of everything drawn, in the frame's pixels.
  local function center(change)
    local x_sum, y_sum = 0, 0
    T.map(change.width, change.height):apply(function(_, row, width, y)
      for x = 0, width - 1 do
        x_sum, y_sum = x_sum + x * row[x], y_sum + y * row[x]
      end
    end, change)
    return (x_sum / change:sum() - 0.5) / 2, (y_sum / change:sum() - 0.5) / 2
  end

  local function assert_centered(x, y, parts)
    local found_x, found_y = center(marks(parts))
    assert.near(x, found_x, 0.1)
    assert.near(y, found_y, 0.1)
  end

  it("keeps every pixel of a large frame, and doubles a small one", function()
    for width = 601, 617 do
      local bytes = {}
      for i = 1, width * 2 * 3 do
        bytes[i] = string.char(i * 7 % 251)
      end
      local image = T.image { width = width, height = 2, format = "rgb", data = table.concat(bytes) }
      assert.is_true(image:bytes() == painter:draw({ image = image }):bytes())
    end
    assert.equal("image 400x300 rgb", tostring(painter:draw { image = frame }))
    assert.equal(("\7"):rep(12), painter:draw({ image = flat(1, 1, 7) }):bytes())
  end)

  it("puts each mark where it belongs", function()
    assert_centered(50, 100.5, { winner = { x = 50, y = 100.5 } })
    assert_centered(99.5, 74.5, { fovea = true })
    assert_centered(29.5, 44.5, { box = { x = 10, y = 30, width = 40, height = 30 } })
    assert_centered(20, 30, { scanpath = { { x = 20, y = 30 } } })
    local cells = T.map(20, 15)
    cells:set(4, 9, 0.5)
    assert_centered(44.5, 94.5, { saliency = cells })
  end)

  it("leaves the inside of the ring clear, and nothing for the next frame", function()
    assert.equal(0, marks({ winner = { x = 50, y = 50 }, fovea = true, caption = "a" }):get(100, 100))
    assert.equal(0, marks({ saliency = T.map(20, 15), scanpath = {}, fovea = false, caption = "" }):sum())
  end)

  it("tints what stands out, hotter as saliency rises, but never hides the picture", function()
    local function tinted(level, peak, plane)
      local right_half = pictures.map_of(16, 8, function(x)
        return x < 8 and 0.05 or peak
      end)
      local drawn = painter:draw({ image = flat(16, 8, level), saliency = right_half }):plane(plane)
      assert.near(level / 255, drawn:get(2, 8), 1e-6)
      return drawn:get(28, 8)
    end
    assert.is_true(tinted(100, 0.2, "r") > 0.55) -- Red, from 0.39.
    assert.is_true(tinted(100, 0.7, "g") > tinted(100, 0.2, "g") + 0.2) -- Then yellow.
    assert.is_true(tinted(255, 1, "g") - tinted(0, 1, "g") > 0.4)
  end)

  it("fades the scanpath with age, until it is gone", function()
    local path = {}
    for i = 1, 19 do
      path[i] = { x = 10 * i, y = 75 }
    end
    local change = marks { scanpath = path }
    assert.equal(0, change:get(20, 150))
    assert.is_true(change:get(280, 150) > 0 and change:get(380, 150) > 1.5 * change:get(280, 150))
  end)

  it("writes any caption on one line, inside its strip", function()
    local blank = marks { caption = " " }
    for _, caption in ipairs {
      "<b>50%</b> $(x)",
      "a\255\0\237\160\128\239\191\191b",
      "one\ntwo",
      ("é"):rep(1e5),
      ("\128"):rep(999),
    } do
      local text = (marks { caption = caption } - blank):abs()
      assert.is_true(text:sum() > 10)
      assert.equal(0, text:crop({ x = 0, y = 0, width = 400, height = 275 }):sum())
      assert.equal(0, text:crop({ x = 396, y = 0, width = 4, height = 300 }):sum())
    end
  end)

  it("takes points far outside, and saliency that is not finite", function()
    local far = { x = 1e30, y = 75 }
    local change = marks { winner = far, scanpath = { far, { x = 100, y = 75 } }, saliency = T.map(2, 2) / 0 }
    assert.is_true(change:get(390, 150) > 0.3)
    assert.equal(0, change:get(100, 150))
  end)

  it("refuses mistakes by name", function()
    local function refuses(words, parts)
      pictures.refuses(words, painter.draw, painter, tables.merge({ image = frame }, parts))
    end
    refuses("did you mean 'winner'", { winer = {} })
    refuses("image must be an image, not map 1x1", { image = T.map(1, 1) })
    refuses("saliency must be a map", { saliency = frame })
    refuses("winner must be a point", { winner = { x = 0 / 0, y = 0 } })
    refuses("scanpath[2] must be a point", { scanpath = { { x = 0, y = 0 }, 5 } })
    refuses("box must be", { box = { x = 0, y = 0 } })
  end)
end)
