local T = require("tectum")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local function largest_difference(a, b)
  return (select(2, (a - b):abs():range()))
end

describe("a channel written in Lua", function()
  local function brightness(frame)
    return frame.image:plane("intensity")
  end

  it("is treated exactly like a built-in one, at any size and in any units", function()
    local same = T.channel("same", brightness)
    local in_levels = T.channel("in_levels", function(frame)
      return brightness(frame) * 255
    end, { dead_zone = 2.55, floor = 12.75 })
    for _, size in ipairs { { 320, 240 }, { 333, 187 } } do
      local picture = stimuli.photograph(size[1], size[2])
      for _, model in ipairs { "ude", "itti" } do
        local built_in = T.saliency(picture, { model = model, channels = { "intensity" } })
        assert.near(0, largest_difference(built_in, T.saliency(picture, { model = model, channels = { same } })), 1e-4)
        assert.near(
          0,
          largest_difference(built_in, T.saliency(picture, { model = model, channels = { in_levels } })),
          1e-4
        )
      end
      local weighted = T.saliency(picture, { channels = { "same", "color" }, weights = { same = 3 } })
      assert.near(
        0,
        largest_difference(weighted, T.saliency(picture, { weights = { intensity = 3, orientation = 0 } })),
        1e-4
      )
    end
  end)

  it("sees the previous frame, wins by its name, and can be written with apply", function()
    local flicker = T.channel("flicker", function(frame, previous)
      local change = T.map(frame.image.width, frame.image.height)
      return previous
        and change:apply(function(out, now, before, width)
          for x = 0, width - 1 do
            out[x] = math.abs(now[x] - before[x])
          end
        end, brightness(frame), brightness(previous))
    end)
    local items, target = stimuli.array({ diameter = 16, color = { 230, 230, 230 } }, {}, 1)
    local frame = {} -- One table, reused.
    local winner = stimuli.first_winner(function(index)
      target.color = index % 2 == 0 and { 230, 230, 230 } or { 200, 200, 200 }
      frame.image, frame.right = stimuli.scene(items), stimuli.scene(items)
      return frame
    end, { channels = { "color", flicker, "disparity" } })
    assert.equal("flicker", winner.channel)
    assert.near(0, view.distance(winner, target), 2)
  end)

  it("starts anew after a saccade, and has a map and a live weight in a gaze", function()
    local fresh = {}
    T.channel("watcher", function(frame, previous)
      fresh[#fresh + 1] = not previous and frame.index or nil
      return brightness(frame)
    end)
    local g = T.gaze { channels = { "watcher", "color" }, policy = false, faults = false }
    g:look { pan = 10, tilt = 0 }
    assert.same({ 0, g:frame().index }, fresh)
    g:set { weights = { color = 0 } }:wait("frame")
    assert.near(0, largest_difference(g:map("watcher"), g:map("saliency")), 1e-6)
  end)

  it("raises with its name and the frame when its map is wrong", function()
    local picture = stimuli.scene({})
    for pattern, spoil in pairs {
      ["a 10x10 map for a 320x240 image"] = function(map)
        return map:resize(10, 10)
      end,
      ["a map with NaN"] = function(map)
        return map * 0 / (map * 0)
      end,
      ["a map with NaN, infinity"] = function(map)
        return map / (map * 0)
      end,
      ["nil, not a map"] = function() end,
    } do
      local attention = T.attention {
        channels = {
          T.channel("faulty", function(frame)
            return frame.index < 2 and brightness(frame) or spoil(brightness(frame))
          end),
        },
      }
      attention:step { image = picture }
      attention:step { image = picture }
      assert.error_matches(function()
        attention:step { image = picture }
      end, "channel 'faulty', frame 2: the function returned " .. pattern)
    end
  end)

  it("refuses a name that is taken, and a list that is too long", function()
    assert.error_matches(function()
      T.channel("color", brightness)
    end, "taken by a built%-in map")
    local nine = {}
    for i = 1, 9 do
      nine[i] = T.channel("c" .. i, brightness)
    end
    assert.error_matches(function()
      T.attention { channels = nine }
    end, "the limit is 8")
    nine[9] = "orientation"
    assert.is_true(T.saliency(stimuli.photograph(64, 48), { channels = nine }):mean() > 0)
  end)
end)
