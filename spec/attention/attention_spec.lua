local T = require("tectum")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local function winners(attention, frames, frame_at)
  local found = {}
  for index = 0, frames - 1 do
    found[#found + 1] = attention:step(frame_at(index))
  end
  return found
end

describe("attention on two threads", function()
  it("gives the same maps and winners as on one", function()
    local view_of_room, pair = stimuli.photograph(400, 256), {}
    local function frame_at(index)
      local function eye(x)
        return view_of_room:crop { x = x + index % 5, y = 0, width = 348, height = 256 }
      end
      return { image = eye(0), right = eye(8) }
    end
    for threads = 1, 2 do
      local attention = T.attention { threads = threads }
      pair[threads] = { winners = winners(attention, 40, frame_at), map = attention:map() }
    end
    assert.is_true(#pair[1].winners > 0)
    assert.same(pair[1].winners, pair[2].winners)
    assert.equal(0, (pair[1].map - pair[2].map):abs():sum())
  end)
end)

describe("attention", function()
  it("fires about as often as the paper's on a picture: 62 times in 30 s", function()
    local frame = { image = stimuli.photograph(320, 240) }
    assert.near(65, #winners(T.attention(), 900, function()
      return frame
    end), 10)
  end)

  for _, noise in ipairs({ 0, 2, 10 }) do
    it(("never fires on a blank stereo view with noise of %d levels"):format(noise), function()
      assert.same(
        {},
        winners(T.attention(), 300, function(index)
          return {
            image = stimuli.scene({}, { noise = noise, seed = index }),
            right = stimuli.scene({}, { noise = noise, seed = 1000 + index }),
          }
        end)
      )
    end)
  end

  it("is unharmed by a black frame", function()
    local picture, black = stimuli.photograph(320, 240), stimuli.scene({}, { ground = 0 })
    local clean, interrupted = T.attention(), T.attention()
    for index = 0, 9 do
      clean:step { image = picture }
      interrupted:step { image = index == 5 and black or picture }
      assert.is_true(interrupted:map("saliency"):mean() >= 0)
    end
    assert.equal(0, (clean:map("saliency") - interrupted:map("saliency")):abs():sum())
  end)

  it("averages the channels present", function()
    local attention, picture = T.attention(), stimuli.photograph(320, 240)
    attention:step { image = picture }
    local sum = attention:map("intensity")
      + attention:map("color")
      + attention:map("orientation")
      + attention:map("motion")
    assert.near(0, (attention:map("saliency") - sum / 4):abs():mean(), 1e-7)
    assert.error_matches(function()
      attention:map("disparity")
    end, "disparity channel is not in use")
  end)

  describe("on a turning head", function()
    local learner = T.learner { "calibrated", width = 320, height = 240, fov = 50 }
    local focal = 160 / math.tan(math.rad(25))

    -- Two discs on the horizon, at pans of -5 and 8 degrees. The left one is brighter.
    local function frame_at(pan, time)
      local function disc(direction, level)
        return stimuli.disc(159.5 + focal * math.tan(math.rad(direction - pan)), 119.5, 16, level)
      end
      local discs = { disc(-5, 255), disc(8, 215) }
      return { image = stimuli.scene(discs), pose = { pan = pan, tilt = 0 }, time = time }, discs
    end

    it("keeps inhibition of return on the thing, not on the pixel", function()
      local attention = T.attention { learner = learner }
      local frame, discs = frame_at(0)
      assert.near(
        0,
        view.distance(
          winners(attention, 6, function()
            return frame
          end)[1],
          discs[1]
        ),
        1
      )
      frame, discs = frame_at(13) -- The other disc is now where the first was.
      attention:step(frame)
      assert.is_true(attention:map("inhibition"):get(discs[1].x, 119.5) > 0.9)
      assert.near(0, attention:map("inhibition"):get(discs[2].x, 119.5), 0.01)
      assert.near(
        0,
        view.distance(
          winners(attention, 6, function()
            return frame
          end)[1],
          discs[2]
        ),
        1
      )
    end)

    it("starts afresh after a saccade, but not during a slow turn", function()
      local function first_firing(degrees_a_frame)
        local attention = T.attention { learner = learner }
        for index = 0, 9 do
          if attention:step((frame_at(index % 2 * degrees_a_frame, index / 30))) then
            return index
          end
        end
      end
      assert.equal(first_firing(0), first_firing(0.3))
      assert.is_nil(first_firing(10))
    end)
  end)

  it("refuses a bad frame by name, and goes on", function()
    local attention, picture = T.attention(), stimuli.scene({})
    attention:step { image = picture, time = 1 }
    for pattern, frame in pairs({
      ["is 10x10 but the stream is 320x240"] = { image = picture:resize(10, 10) },
      ["right image is 10x10"] = { image = picture, right = picture:resize(10, 10) },
      ["time went back from 1 to 0.5"] = { image = picture, time = 0.5 },
      ["time must be a number"] = { image = picture, time = 0 / 0 },
      ["did you mean 'right'"] = { image = picture, rigth = picture },
      ["need a learner"] = { image = picture, pose = { pan = 0, tilt = 0 } },
      ["step takes { image"] = picture,
    }) do
      assert.error_matches(function()
        attention:step(frame)
      end, pattern)
    end
    assert.is_nil(attention:step { image = picture, time = 1e9 })
  end)
end)

describe("matching", function()
  local wide = stimuli.photograph(400, 280)
  local inner = { x = 70, y = 30, width = 220, height = 180 }

  local function view_at(x, y)
    return wide:crop { x = x, y = y, width = 321, height = 239 }
  end

  it("finds a known disparity, and says where it does not know", function()
    local error = (T.disparity(view_at(0, 0), view_at(37, 0), { max = 48 }):crop(inner) - 37):abs()
    assert.near(0, error:above(0.5):mean(), 0.02)
    assert.same({ -1, -1 }, { T.disparity(stimuli.scene({}), stimuli.scene({})):range() })
  end)

  it("does not match noise", function()
    local found = T.disparity(stimuli.scene({}, { noise = 5, seed = 1 }), stimuli.scene({}, { noise = 5, seed = 2 }))
    assert.near(0, found:above(-0.75):mean(), 0.1)
  end)

  it("finds a known flow", function()
    local u, v = T.flow(view_at(20, 20), view_at(9, 24))
    assert.near(0, (u:crop(inner) - 11):abs():mean(), 0.1)
    assert.near(0, (v:crop(inner) + 4):abs():mean(), 0.1)
  end)

  it("takes any size, but not two", function()
    local dot = wide:resize(1, 1)
    assert.equal(0, T.flow(dot, dot):get(0, 0))
    assert.equal(-1, T.disparity(dot, dot):get(0, 0))
    for _, match in ipairs({ T.flow, T.disparity }) do
      assert.error_matches(function()
        match(wide, dot)
      end, "is 400x280 but the %a+ is 1x1")
    end
  end)
end)
