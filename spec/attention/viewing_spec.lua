local T = require("tectum")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local SURROUND, VIEWING = { channels = { "surround" } }, { model = "viewing" }

local function highest(map)
  return (select(2, map:range()))
end

local function first_winner(image, settings)
  return stimuli.first_winner(function()
    return { image = image }
  end, settings)
end

local function assert_at(x, y, point, tolerance)
  assert.near(0, view.distance(point, { x = x, y = y }), tolerance)
end

for name, settings in pairs { surround = SURROUND, viewing = VIEWING } do
  describe(name, function()
    local photograph = stimuli.photograph(348, 256)

    it("gives a map in 0..1 of any picture's size", function()
      for _, size in ipairs { { 1, 1 }, { 3, 2 }, { 259, 259 }, { 321, 241 }, { 640, 8 }, { 1, 3000 } } do
        for _, resolution in ipairs { "auto", "native" } do
          local options = { model = settings.model, channels = settings.channels, resolution = resolution }
          local map = T.saliency(photograph:resize(size[1], size[2]), options)
          assert.same(size, { map.width, map.height })
          assert.is_true(map:mean() >= 0 and map:range() >= 0 and highest(map) <= 1)
        end
      end
    end)

    it("mirrors with the picture", function()
      for _, size in ipairs { { 320, 240 }, { 640, 480 }, { 333, 251 }, { 97, 61 } } do
        local image = photograph:resize(size[1], size[2])
        local map, mirrored = T.saliency(image, settings), T.saliency(image:flip("xy"), settings)
        for y = 0, image.height - 1, 7 do
          for x = 0, image.width - 1, 7 do
            assert.near(map:get(x, y), mirrored:get(image.width - 1 - x, image.height - 1 - y), 1e-4 * highest(map))
          end
        end
      end
    end)

    it("finds nothing in a blank or noisy picture", function()
      for _, options in ipairs { { ground = 0 }, { ground = 255 }, { noise = 1 }, { noise = 10 } } do
        assert.is_nil(first_winner(stimuli.scene({}, options), settings))
      end
      local speckled = stimuli.paint(320, 240, function()
        return T.random(20, 50), T.random(20, 50), T.random(20, 50)
      end)
      assert.near(0, highest(T.saliency(speckled, settings)), 0.001)
    end)

    it("looks at a lone disc, even far from the center", function()
      local winner = first_winner(stimuli.scene({ stimuli.disc(50, 190, 16) }, { noise = 2 }), settings)
      assert_at(50, 190, winner, 2)
    end)
  end)
end

describe("the surround channel", function()
  it("marks what is enclosed, and not what reaches the border", function()
    local image = stimuli.paint(320, 240, function(x, y)
      return math.abs(y - 120) < 20 and (x < 100 or math.abs(x - 240) < 20) and 220 or 60
    end)
    local map = T.saliency(image, SURROUND)
    assert.equal(0, map:get(80, 120))
    assert.is_true(map:get(240, 120) > 0.8)
    assert.equal("surround", first_winner(image, SURROUND).channel)
  end)

  it("finds nothing in noisy shading", function()
    local wall = stimuli.paint(320, 240, function(x)
      return 60 + x / 3 + T.random(-5, 5)
    end)
    assert.equal(0, highest(T.saliency(wall, SURROUND)))
  end)

  it("joins any model with its weight, but only when asked", function()
    local image = stimuli.photograph(320, 240)
    for _, model in ipairs { "ude", "itti" } do
      local both = T.saliency(image, { model = model, channels = { "color", "surround" }, weights = { surround = 3 } })
      local color = T.saliency(image, { model = model, channels = { "color" } })
      assert.near(0, highest((both - color * 0.25 - T.saliency(image, SURROUND) * 0.75):abs()), 1e-6)
    end
    local attention = T.attention()
    attention:step { image = image }
    assert.error_matches(function()
      attention:map("surround")
    end, "not in use")
  end)
end)

describe("the viewing model", function()
  it("prefers the more central of two equal things by its prior, unless center = 0", function()
    local image = stimuli.scene { stimuli.disc(167.5, 119.5, 16), stimuli.disc(263.5, 119.5, 16) }
    local function ratio(center)
      local map = T.saliency(image, { model = "viewing", channels = { "surround" }, viewing = { center = center } })
      return map:get(263, 119) / map:get(167, 119)
    end
    assert.near(1, ratio(0), 1e-3)
    assert.near(math.exp(-3 * 96 / 320), ratio(3), 0.02)
  end)

  it("prefers what moves", function()
    local winner = stimuli.first_winner(function(index)
      return { image = stimuli.scene { stimuli.disc(160, 70, 16), stimuli.disc(150 + 2 * index, 170, 16) } }
    end, VIEWING)
    assert.near(170, winner.y, 4)
  end)

  it("stays finite at the ends of its settings", function()
    local image = stimuli.scene { stimuli.disc(20, 20, 3, 255) }
    for _, ends in ipairs { { power = 4, corners = 4, edges = 0, blur = 2 }, { power = 0, edges = 4, center = 20 } } do
      local map = T.saliency(image, { model = "viewing", resolution = "native", viewing = ends })
      assert.is_true(map:mean() > 0 and highest(map) <= 1)
    end
  end)

  it("drives a gaze", function()
    assert.equal(3, #T.gaze({ model = "viewing" }):run({ saccades = 3 }).rows)
  end)

  it("refuses its settings under another model", function()
    assert.error_matches(function()
      T.saliency(stimuli.scene {}, { viewing = { center = 0 } })
    end, 'need model = "viewing"')
  end)
end)
