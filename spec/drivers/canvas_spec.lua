local T = require("tectum")
local new_canvas = require("tectum.core.canvas").new
local refuses = require("spec.support.pictures").refuses

describe("a canvas", function()
  local WHITE = { 1, 1, 1 }
  local canvas
  before_each(function()
    canvas = new_canvas(60, 40)
  end)

  local function ink()
    return canvas:pixels():plane("intensity")
  end

  it("covers the area of a disc", function()
    canvas:circle({ x = 30, y = 20 }, 15, { fill = { 1, 1, 1, 0.4 } })
    assert.near(0.4 * math.pi * 15 ^ 2, ink():sum(), 2)
  end)

  it("centers a line on whole coordinates", function()
    canvas:line({ { x = -5, y = 7 }, { x = 70, y = 7 } }, { stroke = WHITE })
    assert.same({ 60, 1 }, { ink():sum(), ink():get(0, 7) })
  end)

  it("closes a polygon", function()
    canvas:polygon({ { x = 5, y = 5 }, { x = 25, y = 5 }, { x = 5, y = 25 } }, { stroke = WHITE })
    assert.equal(1, ink():get(5, 15))
  end)

  it("colors a gray image between the stops of a palette", function()
    local levels = T.image { width = 4, height = 1, format = "gray", data = string.char(0, 51, 102, 255) }
    canvas:image(levels, { x = 1, y = 0, width = 4, height = 1 }, { { 0.2, { 1, 0, 0 } }, { 0.7, { 0, 0, 1 } } })
    assert.same({ 0, 0, 0, 255, 0, 0, 255, 0, 0, 153, 0, 102, 0, 0, 255 }, { canvas:pixels():bytes():byte(1, 15) })
  end)

  it("measures the text that it draws", function()
    local width = math.ceil(canvas:text_width("Hum", 16))
    canvas:text({ x = 0, y = 20 }, "Hum", 16, WHITE)
    assert.is_true(ink():crop({ x = width - 4, y = 0, width = 4, height = 40 }):sum() > 4)
    assert.equal(0, ink():crop({ x = width + 1, y = 0, width = 59 - width, height = 40 }):sum())
  end)

  it("dashes a line, and keeps to a clip until it is lifted", function()
    canvas:clip({ x = -0.5, y = 0 }, { x = 39.5, y = 39 })
    canvas:line({ { x = -0.5, y = 7 }, { x = 70, y = 7 } }, { stroke = WHITE, dash = 10 })
    canvas:clip()
    canvas:circle({ x = 50, y = 20 }, 3, { fill = WHITE })
    assert.same(
      { 1, 0, 1, 0, 1 },
      { ink():get(5, 7), ink():get(15, 7), ink():get(25, 7), ink():get(45, 7), ink():get(50, 20) }
    )
  end)

  it("as a page, gives its file once", function()
    for format, start in pairs({ svg = "<?xml", pdf = "%PDF-", png = "\137PNG\r" }) do
      local page = require("tectum.core.canvas").page(format, 20, 10)
      refuses("no pixels", page.pixels, page)
      assert.equal(start, page:finish():sub(1, 5))
      page:circle({ x = 1, y = 1 }, 1, { fill = WHITE })
      refuses("finished", page.finish, page)
    end
    refuses("only a page", canvas.finish, canvas)
  end)

  it("refuses mistakes by name", function()
    local origin = { x = 0, y = 0 }
    refuses("radius must be from 0 to 100000", canvas.circle, canvas, origin, 1e30, {})
    refuses("each part of a color", canvas.circle, canvas, origin, 1, { fill = { 255, 0, 0 } })
    refuses("must be a point", canvas.line, canvas, { origin, 3 }, {})
    refuses("size must be from 1", canvas.text, canvas, origin, "a", 0, WHITE)
    refuses(
      "from 1 to 16 stops",
      canvas.image,
      canvas,
      T.map(1, 1):image(),
      { x = 0, y = 0, width = 1, height = 1 },
      {}
    )
    refuses("canvas: width", new_canvas, 0, 1)
    canvas:close()
    refuses("closed", canvas.pixels, canvas)
  end)
end)
