local T = require("tectum")
local figure = require("tectum.figure")
local figures = require("spec.support.figures")
local files = require("spec.support.files")
local program = require("spec.support.program")
local refuses = require("spec.support.pictures").refuses
local results = require("tectum.results")
local tables = require("tectum.tables")

describe("a figure", function()
  local folder, svg
  before_each(function()
    folder = files.folder()
    svg = folder .. "/a figure.svg"
  end)
  after_each(function()
    files.remove(folder)
  end)

  --- All of its text, with a bar around each line.
  local function words(rows, options)
    (rows.plot and rows or results.new(rows)):plot(tables.merge(options, { file = svg }))
    return "|" .. table.concat(figures.words(svg), "|") .. "|"
  end

  local function assert_says(text, ...)
    for _, expected in ipairs({ ... }) do
      assert.matches(expected, text:gsub("|", " "), 1, true)
    end
  end

  --- The points of each path in the SVG whose style matches.
  local function paths(style)
    local found = {}
    for look, outline in files.read(svg):gmatch('<path ([^>]-) d="([^"]*)"') do
      local points = {}
      for x, y in outline:gmatch("[ML] (%S+) (%S+)") do
        points[#points + 1] = { x = tonumber(x), y = tonumber(y) }
      end
      found[#found + 1] = look:find(style) and points or nil
    end
    return found
  end
  local BLUE_LINE, VERMILION_LINE, DASHED = 'stroke[:=]"?rgb%(0%%, ?44', 'stroke[:=]"?rgb%(83', "dasharray"

  it("draws the median over trials, in a band from the lowest to the highest of three", function()
    local rows = {}
    for seed, factor in ipairs({ 1, 2, 9 }) do
      for n, error in ipairs({ 0, 10, 4 }) do
        rows[#rows + 1] = { n = n, seed = seed, error = factor * error }
      end
    end
    local text = words(results.new(rows, {}, { axes = { "seed" } }), { y = "error" })
    assert_says(text, "Saccade", "Measured error (px)", "Median of 3 trials; band: 95% bootstrap interval.")
    local line, band = paths(BLUE_LINE)[1], paths('fill%-opacity[:=]"?0%.2')[1]
    local function value(path, position)
      return 20 * (path[position].y - path[1].y) / (line[2].y - line[1].y)
    end
    assert.near(8, value(line, 3), 0.01)
    assert.near(90, value(band, 2), 0.01)
    assert.near(10, value(band, 5), 0.01)
    assert.is_true(line[2].y < line[1].y)
  end)

  it("spaces decades evenly on a logarithmic axis, and notes what has no logarithm", function()
    local text = words(
      { { n = 1, v = 1 }, { n = 2, v = 10 }, { n = 3, v = 1000 }, { n = 4, v = 0 } },
      { y = "v", log = true }
    )
    local line = paths(BLUE_LINE)[1]
    assert.near(2, (line[3].y - line[2].y) / (line[2].y - line[1].y), 0.001)
    assert_says(text, "At or below zero, and drawn at the foot of the axis: 1 point.")
  end)

  it("has bars as tall as the share of true", function()
    local rows = { { c = "a", hit = true }, { c = "b", hit = true }, { c = "b", hit = false }, { c = "b" } }
    assert_says(
      words(rows, { kind = "bar", x = "c", y = "hit" }),
      "Hit (share)",
      "Missing or not finite: 1 of 4 values."
    )
    local bars = paths(BLUE_LINE)
    assert.near(0.5, (bars[2][3].y - bars[2][1].y) / (bars[1][3].y - bars[1][1].y), 0.001)
  end)

  it("keeps labels as text", function()
    local text = words(figures.sweep(), { y = "true_error", by = "label", title = "a & \255\1b" })
    assert.matches("|&lt;b&gt;x&lt;/b&gt;|=1+1|a,&quot;b&quot;|50%_x|$(x)|a|b|", text, 1, true)
    assert.matches("<title>a &amp; \239\191\189\239\191\189b</title>", files.read(svg), 1, true)
  end)

  it("marks a change once, between the saccades before and after it", function()
    assert_says(words(figures.sweep(), { y = "true_error" }), "prism = flip_y")
    local marks, line = paths(DASHED), paths(BLUE_LINE)[1]
    assert.equal(1, #marks)
    assert.near((line[20].x + line[21].x) / 2, marks[1][1].x, 0.01)
    assert_says(words(figures.sweep(), { x = "time", y = "true_error" }), "in bins of 0.5", "marked at their median")
    assert.equal(1, #paths(DASHED))
    assert.not_matches("prism", words(figures.sweep():where { n = T.range(10) }, { y = "true_error" }))
  end)

  it("marks each ramp as one change, and only the changes of the trials shown", function()
    local rows, changes = {}, { { n = 2, key = "learn", value = false, seed = 2 } }
    for n = 1, 30 do
      rows[n] = { n = n, v = n, seed = 1 }
      changes[#changes + 1] = n > 10 and n <= 20 and { n = n, key = "topdown", value = n / 20, ramp = true, seed = 1 }
        or nil
    end
    for n = 21, 25 do
      changes[#changes + 1] = { n = n, key = "topdown", value = (25 - n) / 5, ramp = true, seed = 1 }
    end
    local text = words(results.new(rows, {}, { axes = { "seed" }, changes = changes }), { y = "v" })
    assert_says(text, "topdown → 1 topdown → 0 ")
    assert.same({ 2 }, { #paths(DASHED), text:find("learn") })
  end)

  it("is drawn for no rows, one row, text on x and values that are not finite", function()
    for _, kind in ipairs({ "line", "bar", "scatter" }) do
      assert_says(words({}, { kind = kind, x = "n", y = "v", by = "g" }), "No values")
      assert_says(words({ { n = 7, v = 0 } }, { kind = kind, x = "n", y = "v", log = true }), " 7 ")
      local rows = { { c = "left", v = 1 }, { c = "right", v = 1 / 0 }, { v = 2 }, { c = true, v = -1e299 } }
      assert_says(words(rows, { kind = kind, x = "c", y = "v" }), "left right true", "2 of 4 values")
    end
  end)

  it("stays small for many rows, and says how", function()
    local rows = {}
    for n = 1, 40000 do
      rows[n] = { n = n, v = n % 3 }
    end
    assert_says(words(rows, { y = "v" }), "Means of rows in bins of 100.")
    assert.near(400, #paths(BLUE_LINE)[1], 5) -- Cairo joins segments that are in line.
    assert_says(words(rows, { kind = "scatter", y = "v" }), "drawn once")
    assert.is_true(#files.read(svg) < 1e6)
  end)

  it("puts a scanpath on the image's pixels", function()
    local image = T.map(40, 20):image()
    local rows = { { x = -0.5, y = -0.5 }, { x = 19.5, y = 19.5 }, {}, { x = 41, y = 0 } }
    assert_says(
      words(rows, { kind = "scanpath", image = image }),
      "2 fixations.",
      "1 of 4",
      "Outside the image: 1 point."
    )
    local line = paths(BLUE_LINE)[1]
    assert.same({ 192, 192 }, { line[2].x - line[1].x, line[2].y - line[1].y }) -- The image is 384 points wide.
  end)

  it("shows each picture of a strip, in a PNG of 300 dpi", function()
    local pictures = {}
    for i, color in ipairs({ "\255\0\0", "\0\0\255" }) do
      pictures[i] = { image = T.image { width = 1, height = 1, format = "rgb", data = color }, caption = "a" }
    end
    figure.strip { pictures = pictures, width = 216, file = folder .. "/strip.png" }
    local drawn = T.image(folder .. "/strip.png")
    local red = drawn:plane("r")
    assert.same({ 900, 1, 0, 1 }, { drawn.width, red:get(200, 200), red:get(700, 200), red:get(450, 200) })
  end)

  describe("of a motor map", function()
    local function linear(sign)
      local function aim(_, point, pose)
        return { pan = pose.pan + point.x / 10, tilt = pose.tilt - sign * point.y / 10 }
      end
      return { width = 101, height = 51, aim = aim }
    end

    it("has a row for each node", function()
      local rows = figure.grid(linear(1), { nodes = 3, pose = { pan = 5, tilt = 0 }, with = { n = 9 } })
      assert.equal(9, #rows)
      assert.same({ n = 9, x = 100, y = 25, pan = 15, tilt = -2.5 }, rows[6])
      local learner = T.learner { "rodemann", width = 64, height = 48 }
      local node = learner:grid()[14]
      assert.same(learner:aim(node, { pan = 0, tilt = 0 }), { pan = node.pan, tilt = node.tilt })
      refuses("give size", figure.grid, { aim = linear(1).aim })
    end)

    it("shows a prism as the top edge turned over, in a panel of its own", function()
      local rows = figure.grid(linear(1), { with = { n = 1 } })
      for _, row in ipairs(figure.grid(linear(-1), { with = { n = 2 } })) do
        rows[#rows + 1] = row
      end
      assert_says(words(rows, { kind = "grid", by = "n" }), "n = 1 n = 2", "Pan (°)", "Tilt (°)")
      local lefts, top = paths(BLUE_LINE), paths(VERMILION_LINE)[2] -- The first of each is in the legend.
      local function fall(line)
        return line[#line].y - line[1].y
      end
      assert.near((top[#top].x - top[1].x) / 2, fall(lefts[2]), 0.02)
      assert.near(-fall(lefts[2]), fall(lefts[3]), 0.02)
      refuses("several grids", words, rows, { kind = "grid" })
    end)
  end)

  it("names a mistake, and writes nothing", function()
    local sweep = figures.sweep()
    refuses("did you mean 'true_error'", words, sweep, { y = "true_eror" })
    refuses("did you mean 'title'", words, sweep, { y = "n", titel = "a" })
    refuses("did you mean 'scatter'", words, sweep, { y = "n", kind = "scater" })
    refuses("y is missing", words, sweep, {})
    refuses("label must hold numbers or booleans", words, sweep, { y = "label" })
    refuses("kind = 'grid' has no use for log", words, sweep, { kind = "grid", log = true })
    refuses("give image", words, sweep, { kind = "scanpath" })
    refuses("too many to tell apart", words, sweep, { y = "n", by = "true_error" })
    refuses("too narrow", words, sweep, { y = "n", bin = 1e-9 })
    refuses("must be { low, high }", words, sweep, { y = "n", range = { 2, 1 } })
    refuses("must start above 0", words, sweep, { y = "n", range = { 0, 1 }, log = true })
    refuses("must end in one of .svg, .pdf, .png", sweep.plot, sweep, { y = "n", file = folder .. "/a.jpg" })
    assert.same({}, files.list(folder))
  end)

  it("has the same bytes in another process on the other Lua, as tables and reports do", function()
    local other = files.folder()
    finally(function()
      files.remove(other)
    end)
    local script = files.write(other .. "/save.lua", 'require("spec.support.figures").save_all(arg[1])')
    files.output({ program.other, "run", script, "--out", other .. "/run", "--", other })
    for _, name in ipairs(figures.save_all(folder)) do
      assert.is_true(files.read(folder .. "/" .. name) == files.read(other .. "/" .. name), name)
    end
  end)
end)
