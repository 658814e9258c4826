local T = require("tectum")
local merge = require("tectum.tables").merge

local WIDTH, HEIGHT = 174, 128
local HOME = { pan = 0, tilt = 0 }
local LITERAL = { peak_radius = false, slope = false, sigma_min = false, verify = false }

local function new_learner(given)
  return T.learner(merge({ "rodemann", width = WIDTH, height = HEIGHT }, given))
end

local function median(values, first, last)
  local sorted = {}
  for i = first, last do
    sorted[#sorted + 1] = values[i]
  end
  table.sort(sorted)
  return sorted[math.ceil(#sorted / 2)]
end

--- A camera in the built-in room, whose pictures pass through `filter` if there is one.
local function new_rig(width, height)
  local rig =
    { head = require("tectum.heads.sim").new { faults = false }, random = require("tectum.core.base").generator(7) }
  local size = { width = width or WIDTH, height = height or HEIGHT }
  rig.camera =
    require("tectum.cameras.sim").new(merge(size, { head = rig.head, stereo = false, movers = false, faults = false }))

  function rig.fixate(pose)
    rig.head:move(pose)
    rig.head:wait()
    local frames = {}
    for i = 1, 2 do
      local image = rig.camera:read().image
      frames[i] = rig.filter and rig.filter(image) or image
    end
    return frames
  end

  function rig.saccade(from, to, point)
    return { point = point, from = from, before = rig.fixate(from), after = rig.fixate(to), to = rig.head:pose() }
  end

  --- Looks at random points, and returns how far each landed from the fovea, as a share of the width.
  function rig.train(learner, count, upside_down)
    local misses = {}
    for n = 1, count do
      local from = { pan = math.floor(rig.random(-30, 30)), tilt = math.floor(rig.random(-10, 10)) }
      local point = { x = rig.random(0, size.width - 1), y = rig.random(0, size.height - 1) }
      local saccade = rig.saccade(from, learner:aim(point, from), point)
      learner:observe(saccade)
      local seen = { x = point.x, y = upside_down and size.height - 1 - point.y or point.y }
      misses[n] = rig.camera:miss(seen, from, saccade.to) / size.width
    end
    return misses
  end
  return rig
end

local function noise(seed)
  local random = require("tectum.core.base").generator(seed)
  return function()
    return random(-3, 3)
  end
end

--- Two noisy frames of a wall whose brightness is `pattern(x, y)`, seen from (left, top).
local function wall(pattern, left, top, grain)
  local frames = {}
  for i = 1, 2 do
    local bytes = {}
    for pixel = 0, WIDTH * HEIGHT - 1 do
      local level = pattern(left + pixel % WIDTH, top + math.floor(pixel / WIDTH))
      bytes[pixel + 1] = string.char(math.floor(level + (grain and grain() or 0) + 0.5))
    end
    frames[i] = T.image({ width = WIDTH, height = HEIGHT, format = "gray", data = table.concat(bytes) })
  end
  return frames
end

local function assert_skips(reason, learner, saccade)
  local pan, tilt = learner:map()
  local lesson = learner:observe(saccade)
  assert.same({ false, reason }, { lesson.learned, lesson.reason })
  local new_pan, new_tilt = learner:map()
  assert.equal(0, ((pan - new_pan):abs() + (tilt - new_tilt):abs()):sum())
  return lesson
end

describe("the rodemann learner", function()
  it("learns from a random map, and again behind a prism", function()
    local rig, learner = new_rig(), new_learner()
    local misses = rig.train(learner, 80)
    assert.is_true(median(misses, 1, 5) > 0.1)
    assert.is_true(median(misses, 61, 80) < 0.02)
    rig.filter = function(image)
      return image:flip("y")
    end
    assert.is_true(median(rig.train(learner, 50, true), 41, 50) < 0.03)
  end)

  it("learns from gray frames of another shape, up to the corners", function()
    local rig, learner = new_rig(321, 181), new_learner({ width = 321, height = 181 })
    rig.filter = function(image)
      return image:gray()
    end
    rig.train(learner, 100)
    local misses = {}
    for i, corner in ipairs({ { 0, 0 }, { 320, 0 }, { 0, 180 }, { 320, 180 } }) do
      local point = { x = corner[1], y = corner[2] }
      misses[i] = rig.camera:miss(point, HOME, learner:aim(point, HOME))
    end
    assert.is_true(median(misses, 1, 4) < 12)
  end)

  for name, given in pairs({
    ["as printed"] = LITERAL,
    ["with D1 alone"] = merge(LITERAL, { peak_radius = 10 }),
    ["with D2 alone"] = merge(LITERAL, { slope = true }),
  }) do
    it("fails " .. name, function()
      assert.is_true(median(new_rig().train(new_learner(given), 80), 61, 80) > 0.1)
    end)
  end

  it("steps by alpha times the confidence at the match, and by 1/e of that a sigma away", function()
    local learner = new_learner({ slope = false, sigma_min = false, verify = false, alpha = 0.5, c_t = 1 })
    local view = new_rig(260, 200).fixate(HOME)[1]
    local before = view:crop({ x = 50, y = 30, width = WIDTH, height = HEIGHT })
    local after = view:crop({ x = 20, y = 40, width = WIDTH, height = HEIGHT })
    local source = { x = 86.5 - 30, y = 63.5 + 10 }
    local old = learner:map()
    local lesson = learner:observe({
      point = { x = source.x + 3, y = source.y - 4 },
      from = { pan = 1, tilt = 0 },
      to = { pan = -8, tilt = -3 },
      before = { before, before },
      after = { after, after },
    })
    assert.near(5, lesson.error, 1e-9)
    assert.near(0.5, lesson.confidence, 1e-4)
    local new, sigma = learner:map(), 0.3 * WIDTH
    for _, x in ipairs({ 56, 108 }) do
      local rate = 0.25 * math.exp(-((x - source.x) ^ 2 + 0.25) / sigma ^ 2)
      assert.near(old:get(x, 73) - rate * (old:get(x, 73) + 9), new:get(x, 73), 1e-3)
    end
  end)

  it("draws its first map from the seed", function()
    local function first(seed)
      return new_learner({ seed = seed }):aim({ x = 40, y = 50 }, HOME)
    end
    assert.same(first(3), first(3))
    assert.not_same(first(3), first(4))
  end)

  it("learns from a look at a pose, which has no error", function()
    local lesson = new_learner():observe(new_rig().saccade({ pan = 9, tilt = -5 }, HOME))
    assert.is_true(lesson.learned)
    assert.is_nil(lesson.reason)
    assert.is_nil(lesson.error)
  end)

  it("only measures with learn = false", function()
    local point = { x = 86.5 + 87 / math.tan(math.rad(25)) * math.tan(math.rad(10)), y = 63.5 }
    local saccade = new_rig().saccade(HOME, { pan = 10, tilt = 0 }, point)
    assert.near(0, assert_skips("frozen", new_learner(), merge(saccade, { learn = false })).error, 1.5)
  end)

  it("skips a saccade when something moves in either fixation, until the gate is turned off", function()
    local rig, learner = new_rig(), new_learner()
    local saccade = rig.saccade(HOME, { pan = 10, tilt = 0 })
    rig.camera:set("movers", 0.3)
    local other = rig.fixate(HOME)[1]
    assert_skips("motion", learner, merge(saccade, { after = { saccade.after[1], other } }))
    saccade.before[1] = other
    assert_skips("motion", learner, saccade)
    learner:set("gate", false)
    assert.is_true(learner:observe(saccade).learned)
  end)

  it("skips a head that stood still, whatever it reported", function()
    local saccade = new_rig().saccade(HOME, HOME)
    assert_skips("no movement", new_learner(), saccade)
    assert_skips("no movement", new_learner(), merge(saccade, { to = { pan = 10, tilt = 0 } }))
  end)

  it("skips saccades that leave the earlier view", function()
    local rig, learner = new_rig(), new_learner()
    for pan = -60, 0, 5 do
      local lesson = learner:observe(rig.saccade({ pan = pan, tilt = 0 }, { pan = 30 - pan / 2, tilt = pan / 4 }))
      assert.is_false(lesson.learned)
    end
    assert_skips("no match", learner, rig.saccade(HOME, { pan = 30, tilt = -10 }))
  end)

  local function stripes(across, down)
    return function(x, y)
      return 128 + 90 * math.sin(across * x + down * y)
    end
  end

  for name, case in pairs({
    ["a blank wall"] = { "no texture", stripes(0, 0) },
    ["upright stripes"] = { "ambiguous", stripes(0.4, 0) },
    ["slanted stripes"] = { "ambiguous", stripes(0.23, 0.11) },
    ["fine stripes"] = { "ambiguous", stripes(-0.38, 0.7) },
    ["one edge"] = {
      "ambiguous",
      function(x)
        return x > 105 and 200 or 60
      end,
    },
    ["tiles"] = {
      "ambiguous",
      function(x, y)
        return 128 + 90 * math.sin(x / 3.3) * math.sin(y / 2.9)
      end,
    },
  }) do
    it("skips " .. name, function()
      for _, grain in ipairs({ false, noise(1) }) do
        local before, after = wall(case[2], 0, 0, grain), wall(case[2], 21.4, 9.7, grain)
        assert_skips(
          case[1],
          new_learner(),
          { from = HOME, to = { pan = 6, tilt = -3 }, before = before, after = after }
        )
      end
    end)
  end
end)
