local T = require("tectum")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local function highest(map)
  return (select(2, map:range()))
end

local function mirror_error(image, settings)
  local map, mirrored = T.saliency(image, settings), T.saliency(image:flip("x"), settings)
  local worst = 0
  for y = 0, image.height - 1, 3 do
    for x = 0, image.width - 1, 2 do
      worst = math.max(worst, math.abs(map:get(x, y) - mirrored:get(image.width - 1 - x, y)))
    end
  end
  return worst / highest(map)
end

describe("saliency", function()
  local photograph = stimuli.photograph(348, 256)

  for _, model in ipairs({ "ude", "itti" }) do
    it("gives a finite map of any picture's size with " .. model, function()
      for _, size in ipairs({ { 1, 1 }, { 3, 2 }, { 32, 32 }, { 259, 259 }, { 321, 241 }, { 640, 8 }, { 1, 3000 } }) do
        for _, resolution in ipairs({ "auto", "native" }) do
          local map = T.saliency(photograph:resize(size[1], size[2]), { model = model, resolution = resolution })
          assert.same(size, { map.width, map.height })
          assert.is_true(map:mean() >= 0 and highest(map) <= 1)
        end
      end
    end)

    it("mirrors with the picture with " .. model, function()
      for _, size in ipairs({ { 320, 240 }, { 321, 239 }, { 333, 251 }, { 97, 61 }, { 640, 48 }, { 16, 12 } }) do
        -- Resampled pixels can round apart in fixed point, and Itti's weight, a squared difference, magnifies that.
        assert.near(
          0,
          mirror_error(photograph:resize(size[1], size[2]), { model = model }),
          model == "ude" and 1e-4 or 2e-3
        )
      end
    end)
  end

  it("takes 6000x4000", function()
    local peak = T.saliency(stimuli.scene({ stimuli.disc(100, 60, 20) }):resize(6000, 4000)):peak()
    assert.near(0, view.distance(peak, { x = 100.5 * 6000 / 320, y = 60.5 * 4000 / 240 }), 40)
  end)

  it("peaks at the center of a centered square", function()
    for _, side in ipairs({ 8, 20, 32, 48, 64 }) do
      local square = stimuli.paint(320, 256, function(x, y)
        return math.max(math.abs(x - 159.5), math.abs(y - 127.5)) < side / 2 and 255 or 0
      end)
      assert.near(0, view.distance(T.saliency(square):peak(), view.fovea(square)), 1)
    end
  end)

  it("finds a pop-out at any image size", function()
    local items, target = stimuli.array({ angle = 90, color = { 230, 230, 230 } }, { angle = 0 }, 3)
    for _, scale in ipairs({ 0.25, 0.5, 2, 4.5 }) do
      local peak = T.saliency(stimuli.scene(items):resize(320 * scale, 240 * scale)):peak()
      assert.near(0, view.distance({ x = peak.x / scale, y = peak.y / scale }, target), 8)
    end
  end)

  it("stays near 0 on blank and noisy pictures", function()
    for _, ground in ipairs({ 0, 128, 255 }) do
      assert.equal(0, highest(T.saliency(stimuli.scene({}, { ground = ground }))))
    end
    for _, noise in ipairs({ 1, 2, 10 }) do
      assert.near(0, highest(T.saliency(stimuli.scene({}, { noise = noise }))), 0.002)
    end
  end)

  it("sees no color in the noise of a dark picture", function()
    assert.near(
      0,
      highest(T.saliency(stimuli.scene({}, { ground = 12, noise = 3 }), { channels = { "color" } })),
      0.006
    )
  end)

  it("shares the peak among equal objects, where Itti's normalization cancels them", function()
    local function peak_of(count, normalization)
      local discs = {}
      for i = 1, count do
        discs[i] = stimuli.disc(96 * i - 32.5, 119.5, 20)
      end
      return highest(T.saliency(stimuli.scene(discs), { channels = { "intensity" }, normalization = normalization }))
    end
    assert.is_true(peak_of(1) > 0.7)
    assert.near(1 / 2, peak_of(2) / peak_of(1), 0.15)
    assert.near(1 / 3, peak_of(3) / peak_of(1), 0.15)
    assert.near(0, peak_of(2, "itti") / peak_of(1, "itti"), 0.05)
  end)

  it("keeps a faint dot fainter, within 0..1", function()
    local strong = T.saliency(stimuli.scene({ stimuli.disc(100, 100, 12, 228) }))
    local faint = T.saliency(stimuli.scene({ stimuli.disc(100, 100, 12, 138) }))
    assert.is_true(0 < highest(faint) and highest(faint) < 0.6 * highest(strong) and highest(strong) <= 1)
    assert.is_true(strong:range() >= 0)
  end)

  it("does not wrap around, nor light up the border of an even texture", function()
    local map = T.saliency(stimuli.scene({ stimuli.disc(1, 120, 12) }))
    assert.is_true(map:peak().x < 24)
    assert.near(0, highest(map:crop { x = 240, y = 0, width = 80, height = 240 }), 1e-3 * highest(map))
    for _, width in ipairs { 3, 4, 5, 6, 8, 10, 12 } do
      for checkered = 0, 1 do
        local texture = T.saliency(stimuli.paint(320, 240, function(x, y)
          return (math.floor(x / width) + checkered * math.floor(y / width)) % 2 * 255
        end))
        assert.near(0, highest(texture), 0.03)
      end
    end
  end)

  it("gives a gray picture the map of its RGB twin", function()
    local gray = photograph:gray()
    local twin = T.image { width = 348, height = 256, format = "rgb", data = gray:bytes():gsub(".", "%0%0%0") }
    assert.near(0, highest((T.saliency(gray) - T.saliency(twin)):abs()), 1e-6)
  end)

  it("weighs the channels by Eq. 2", function()
    local function only(channel)
      return T.saliency(photograph, { channels = { channel } })
    end
    local mixed = T.saliency(photograph, { weights = { intensity = 1, color = 3, orientation = 0 } })
    assert.near(0, highest((mixed - 0.25 * only("intensity") - 0.75 * only("color")):abs()), 1e-6)
  end)

  it("refuses what it cannot do by name", function()
    for pattern, settings in pairs({
      ["did you mean 'color'"] = { channels = { "colour" } },
      ["did you mean 'weights'"] = { weight = {} },
      ["one picture has no motion"] = { channels = { "motion" } },
      ["color must be a number from 0"] = { weights = { color = -1 } },
    }) do
      assert.error_matches(function()
        T.saliency(photograph, settings)
      end, pattern)
    end
    assert.error_matches(function()
      T.saliency("cat.jpg")
    end, "load one with T.image")
  end)
end)
