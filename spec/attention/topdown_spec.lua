local T = require("tectum")
local files = require("spec.support.files")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local function disc(x, y, color, diameter)
  return { x = x, y = y, diameter = diameter or 24, color = color }
end

local function box_of(item)
  local size = item.diameter
  return { x = item.x - (size - 1) / 2, y = item.y - (size - 1) / 2, width = size, height = size }
end

local function winners(attention, frame, count)
  local found = {}
  for _ = 1, count do
    found[#found + 1] = attention:step(frame)
  end
  return found
end

local function assert_at(expected, point, tolerance)
  assert.near(0, view.distance(expected, point), tolerance or 6)
end

-- The white disc stands out most.
local WHITE, TEAL, OLIVE =
  disc(60, 60, { 255, 255, 255 }), disc(250, 80, { 90, 150, 150 }), disc(150, 180, { 150, 150, 80 })
local picture = stimuli.scene({ WHITE, TEAL, OLIVE }, { noise = 2 })
local teal, olive = T.target(picture, box_of(TEAL)), T.target(picture, box_of(OLIVE))

describe("a target", function()
  for name, target in pairs {
    box = teal,
    color = T.target { color = "#5a9696" },
    features = T.target { features = { red_green = -0.4, blue_yellow = 0.2 } },
  } do
    for _, guidance in ipairs { "learned", "featuregate", { "featuregate", alpha = 0.1 } } do
      it(("from a %s is found by %s"):format(name, guidance[1] and "distinctiveness too" or guidance), function()
        local settings = { target = target, guidance = guidance, topdown = 1 }
        assert_at(TEAL, T.saliency(picture, settings):peak(), 12)
        local winner = winners(T.attention(settings), { image = picture }, 10)[1]
        assert_at(TEAL, winner, 12)
        assert.equal("topdown", winner.channel)
      end)
    end
  end

  it("is found at other sizes and resolutions, and with any channels", function()
    for _, scale in ipairs { 0.5, 2 } do
      for _, resolution in ipairs { "auto", "native" } do
        local attention = T.attention { target = teal, resolution = resolution, channels = { "orientation" } }
        attention:step { image = picture:resize(320 * scale, 240 * scale) }
        assert_at({ x = TEAL.x * scale, y = TEAL.y * scale }, attention:find(0.8), 3 * scale)
        assert.near(24 * scale, attention:find().box.width, 1)
      end
    end
    assert.equal(
      1,
      T.saliency(picture:resize(1, 1), { target = T.target(picture:resize(1, 1), box_of(disc(0, 0))) }).width
    )
  end)

  it("crosses between gray and color", function()
    for _, images in ipairs { { picture, picture:gray() }, { picture:gray(), picture } } do
      local attention = T.attention { target = T.target(images[1], box_of(WHITE)) }
      attention:step { image = images[2] }
      assert_at(WHITE, attention:find())
    end
  end)

  it("is said to be absent, and may be any of several", function()
    local without = { image = stimuli.scene({ WHITE, OLIVE }, { noise = 2 }) }
    local attention = T.attention { target = teal }
    assert.are_not.equal("topdown", winners(attention, without, 10)[1].channel)
    assert.is_nil(attention:find())
    for _, either in ipairs { { teal, olive }, T.target(picture, { box_of(TEAL), box_of(OLIVE) }) } do
      attention:set("target", either)
      attention:step(without)
      assert_at(OLIVE, attention:find())
    end
  end)

  it("changes nothing at lambda = 0", function()
    assert.equal(0, (T.saliency(picture, { target = teal, topdown = 0 }) - T.saliency(picture)):abs():sum())
  end)

  it("only damps when dense, and leaves the target", function()
    local plain, dense = T.saliency(picture), T.saliency(picture, { target = teal, dense = true, topdown = 1 })
    assert.is_true(select(2, (dense - plain):range()) < 1e-6)
    assert.is_true(dense:get(TEAL.x, TEAL.y) > 0.8 * plain:get(TEAL.x, TEAL.y))
    assert.is_true(dense:get(WHITE.x, WHITE.y) < 0.8 * plain:get(WHITE.x, WHITE.y))
  end)

  it("leaves FeatureGate a trace that fades by 0.9 a frame", function()
    local attention = T.attention { target = teal, guidance = "featuregate" }
    attention:step { image = picture }
    local first = attention:map("topdown"):peak()
    winners(attention, { image = picture:flip("x") }, 3)
    assert.near(0.9 ^ 3 * first.value, attention:map("topdown"):get(first.x, first.y), 1e-5)
  end)

  it("is looked for in the latest frame as soon as it is set", function()
    local attention = T.attention()
    attention:step { image = picture }
    for target, place in pairs { [teal] = TEAL, [olive] = OLIVE } do
      attention:set("target", target)
      assert_at(place, attention:map("topdown"):peak())
      assert_at(place, attention:find())
    end
  end)

  it("takes a key of its guidance by a dotted name", function()
    local attention = T.attention { target = teal, guidance = { "featuregate", beta = 2 } }
    attention:set("guidance.alpha", 0.5)
    assert.same({ "featuregate", alpha = 0.5, beta = 2 }, attention.settings.guidance)
  end)

  it("is swapped by a schedule", function()
    local camera = {
      read = function()
        return { image = picture }
      end,
    }
    local g = T.gaze { camera = camera, target = teal, topdown = 1, schedule = { { frames = 30, target = olive } } }
    local rows = g:run({ frames = 60 }).rows
    assert_at(TEAL, rows[1])
    assert_at(OLIVE, rows[#rows])
  end)

  it("prints, and is saved exactly", function()
    assert.equal("target { intensity = 0.33, red_green = 1.00, blue_yellow = -0.50 }", tostring(T.target("#ff0000")))
    local folder = files.folder()
    teal:save(folder .. "/teal.json")
    assert.same(teal.examples, T.target { file = folder .. "/teal.json" }.examples)
    files.remove(folder)
  end)

  it("refuses what it cannot use", function()
    for pattern, arguments in pairs {
      ["lies outside the 320x240 image"] = { picture, { x = 400, y = 0, width = 9, height = 9 } },
      ["height is missing"] = { picture, { x = 0, y = 0, width = 9 } },
      ["a box must be"] = { picture },
      ["must be '#rrggbb'"] = { { color = "red" } },
      ["did you mean 'color'"] = { { colour = "#ff0000" } },
      ["intensity must be a number from 0 to 1"] = { { features = { 200, 0, 0 } } },
      ["give one of"] = { {} },
      ["weights must be a list of 7"] = { { examples = { {} } } },
    } do
      assert.error_matches(function()
        T.target(arguments[1], arguments[2])
      end, pattern)
    end
  end)
end)

describe("a prior", function()
  local right_half = T.map(2, 1)
  right_half:set(1, 0, 1)

  it("masks, even the target", function()
    assert.equal(0, T.saliency(picture, { prior = right_half }):crop { x = 0, y = 0, width = 159, height = 240 }:sum())
    for _, target in ipairs { false, olive } do
      local found = winners(T.attention { prior = right_half, target = target }, { image = picture }, 150)
      assert.is_true(#found >= 3)
      for _, winner in ipairs(found) do
        assert.is_true(winner.x >= 159.5)
      end
    end
  end)

  it("boosts", function()
    assert_at(TEAL, T.saliency(picture, { prior = right_half:resize(320, 240) * 50 + 1 }):peak(), 12)
  end)

  it("stays on a region of directions as the head turns", function()
    local learner = T.learner { "calibrated", width = 320, height = 240, fov = 50 }
    local attention = T.attention { learner = learner, prior = { pan = { min = 5, max = 25 } } }
    assert_at(TEAL, winners(attention, { image = picture, pose = { pan = 0, tilt = 0 } }, 10)[1])
    assert_at(WHITE, winners(attention, { image = picture, pose = { pan = 30, tilt = 0 } }, 10)[1])
  end)

  it("refuses what it cannot use", function()
    for pattern, prior in pairs { ["from %-1 to 0"] = right_half - 1, NaN = right_half / 0, ["needs a head"] = {} } do
      assert.error_matches(function()
        T.saliency(picture, { prior = prior })
      end, pattern)
    end
  end)
end)

describe("a winner's box", function()
  it("fits the thing, all of which is then inhibited, also after a turn", function()
    local large, learner =
      disc(160, 120, { 230, 60, 60 }, 110), T.learner { "calibrated", width = 320, height = 240, fov = 50 }
    local attention, image = T.attention { learner = learner }, stimuli.scene { large }
    local box = winners(attention, { image = image, pose = { pan = 0, tilt = 0 } }, 8)[1].box
    for key, value in pairs(box_of(large)) do
      assert.near(value, box[key], 8)
    end
    attention:step { image = image, pose = { pan = 10, tilt = 0 } } -- 60 px.
    for _, x in ipairs { 55, 100, 145 } do
      assert.is_true(attention:map("inhibition"):get(x, 120) > 0.7)
    end
    assert.near(0, attention:map("inhibition"):get(215, 120), 0.02)
  end)
end)

describe("the search policy", function()
  local function gaze()
    return T.gaze { camera = { "sim", stereo = false, movers = false }, head = "sim" }
  end

  it("finds what starts out of view, with a cold learner", function()
    local g = gaze()
    g:wait(0.1)
    local target = T.target(g:frame().image, box_of(disc(173.5, 127.5, nil, 50)))
    g.head:move { pan = 55, tilt = -25 }
    g.head:wait()
    g:wait(0.2)
    local rows = g:set({ target = target, policy = "search" }):run({ seconds = 60 }).rows
    assert.near(0, view.turn(g:status().search, { pan = 0, tilt = 0 }), 1.5)
    assert.near(0, view.turn(g.head:pose(), { pan = 0, tilt = 0 }), 1.5)
    assert.is_true(rows[#rows].found)
  end)

  for _, prism in ipairs { "flip_x", "flip_y", "flip_xy" } do
    it("knows a target again behind the prism " .. prism, function()
      local g = T.gaze { camera = { "sim", stereo = false, movers = false }, faults = false, policy = false }
      g:wait("frame")
      local target = T.target(g:frame().image, { x = 60, y = 150, width = 60, height = 70 })
      g:set { prism = prism, target = target }:wait(0.1)
      local seen = assert(g:find(0.85))
      assert.near(prism == "flip_y" and 89.5 or 347 - 89.5, seen.x, 5)
      assert.near(prism == "flip_x" and 184.5 or 255 - 184.5, seen.y, 5)
    end)
  end

  it("scans a blank room in 9x9 views, and leaves a driver's own pose alone", function()
    local at, blank = { pan = 0, tilt = 0 }, stimuli.scene({}):resize(64, 48)
    local head = { limits = { pan = { min = -60, max = 60 }, tilt = { min = -30, max = 30 } } }
    function head.move(_, pose)
      assert.is_true(view.turn(at, pose) > 0)
      at = pose
    end
    function head.pose()
      return at
    end
    function head.settled()
      return true
    end
    function head.stop() end -- Otherwise it is stopped by a move to where it is.
    local camera = { fps = 2 }
    function camera.read()
      return { image = blank }
    end
    local g = T.gaze { camera = camera, head = head, target = teal, policy = "search" }
    assert.equal(12 + 9 * 9, #g:run({ saccades = 100 }).rows)
    assert.is_false(g:status().search.found)
  end)

  it("reports what is nowhere as absent", function()
    local odd = disc(100, 100, { 255, 0, 255 })
    local g = gaze():set { target = T.target(stimuli.scene { odd }, box_of(odd)), policy = "search" }
    g:run { seconds = 60 }
    assert.is_false(g:status().search.found)
  end)
end)
