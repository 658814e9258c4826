local T = require("tectum")
local merge = require("tectum.tables").merge
local rigs = require("tectum.simulator.rigs")
local views = require("spec.support.views")

local FOCAL, FOVEA, BLANK = views.FOCAL, views.FOVEA, views.BLANK
local assert_at, centroid, project, posable = views.assert_at, views.centroid, views.project, views.posable
local AHEAD, DOT = { pan = 0, tilt = 0 }, views.dot_at(15, 10)

local function new_head(keys)
  return T.head(merge({ "sim", faults = false, step = false }, keys))
end

local function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

describe("a simulated camera's lens", function()
  local ideal = project(15, 10, AHEAD)
  local x, y = ideal.x - FOVEA.x, ideal.y - FOVEA.y
  local barrel = 1 - 0.3 * (x * x + y * y) / FOCAL ^ 2
  for _, case in ipairs {
    { "zoom", 1.3, 1.3 * x, 1.3 * y },
    { "mirror", true, -x, y },
    { "roll", 90, -y, x },
    { "aspect", 1.2, x, 1.2 * y },
    { "center", { x = 7, y = -4 }, x + 7, y - 4 },
    { "distortion", -0.3, barrel * x, barrel * y },
  } do
    it("takes a new " .. case[1] .. " at rest, in the picture and in the truth", function()
      local camera = views.clean { scene = DOT, noise = 0 }
      local before, expected = camera:read(), { x = FOVEA.x + case[3], y = FOVEA.y + case[4] }
      camera:set(case[1], case[2])
      local after = camera:read()
      assert_at(expected, centroid(after.image), 0.1)
      assert_at(expected, camera:transfer(ideal, before, after), 1e-6)
      assert_at(ideal, camera:transfer(expected, after, before), 1e-6)
    end)
  end

  it("is wavy by the given root mean square", function()
    local squares = 0
    for seed = 1, 20 do
      local camera = views.clean { scene = BLANK, seed = seed, width = 120, height = 90 }
      local smooth = camera:read()
      camera:set("waviness", 2)
      local wavy = camera:read()
      for i = 0, 99 do
        local point = { x = i % 10 * 12, y = math.floor(i / 10) * 9 }
        squares = squares + distance(point, camera:transfer(point, smooth, wavy)) ^ 2
      end
    end
    assert.near(2, math.sqrt(squares / 2000), 0.2)
  end)

  it("never folds over, however bent", function()
    for _, distortion in ipairs { -1, 1 } do
      local camera = views.clean { scene = BLANK, distortion = distortion, waviness = 20, fov = 120 }
      local frame = camera:read()
      for i = -600, 900, 37 do
        assert_at({ x = i, y = i / 2 }, camera:transfer({ x = i, y = i / 2 }, frame, frame), 1e-6)
      end
    end
  end)
end)

describe("a simulated camera off the head's axes", function()
  it("shows a photograph's points where the truth says, with every fault on", function()
    for seed = 3, 7 do -- With these, the dot lies across no depth edge that would tear it.
      local head = T.head { "sim", seed = seed, gain = -1.5, backlash = 1, jitter = 0.5 }
      local keys = { scene = DOT, noise = 0, offset = 0.1, waviness = 3, roll = 50 * seed, mirror = seed == 5 }
      local camera = T.camera(merge({ "sim", seed = seed, head = head }, keys))
      local function look(pan, tilt)
        head:move { pan = pan, tilt = tilt }
        head.clock.now = head.clock.now + 1
        return camera:read()
      end
      local first, second = look(-4, -3), look(-15, -9)
      assert_at(centroid(second.image), camera:transfer(centroid(first.image), first, second), 0.15)
    end
  end)

  it("gives a photograph depths of 1 to 3 m, with edges", function()
    local camera, look = posable { scene = BLANK, offset = 0.001 }
    local nearest, farthest, edges, last = math.huge, 0, 0, nil
    local frame = look(0, 0)
    for degrees = -80, 80, 0.25 do
      local angle = math.rad(degrees)
      local range = camera:depth({ x = FOVEA.x + FOCAL * math.tan(angle), y = FOVEA.y }, frame) / math.cos(angle)
      edges = edges + (math.abs(range - (last or range)) > 0.3 and 1 or 0)
      nearest, farthest, last = math.min(nearest, range), math.max(farthest, range), range
    end
    assert.is_true(nearest > 1 and nearest < 2 and edges >= 2)
    assert.near(3, farthest, 0.002)
  end)

  it("has the parallax of its lever arm", function()
    local camera, look = posable { offset = 0.1, stereo = false }
    local first, second = look(0, 0), look(20, 0)
    local x, z, turn = 0.036, 0.08 + camera:depth(FOVEA, first), math.rad(20)
    local slope = (x * math.cos(turn) - z * math.sin(turn) - 0.036) / (x * math.sin(turn) + z * math.cos(turn) - 0.08)
    assert.near(FOVEA.x + FOCAL * slope, camera:transfer(FOVEA, first, second).x, 1e-6)
  end)
end)

describe("a simulated camera's sensor", function()
  local SPEED = 100

  --- A frame of the dot, stamped 0.1 s into a steady pan.
  local function panning(keys, tilt)
    local head = new_head { speed = SPEED, acceleration = 1e9 }
    local camera = views.clean(merge({ scene = DOT, noise = 0, fps = 10, head = head }, keys))
    camera:read()
    head:move { pan = 60, tilt = tilt or 0 }
    return camera:read(), camera, head
  end

  local function covariance(image)
    local level, middle, mass, xx, xy = views.green(image), centroid(image), 0, 0, 0
    for y = 0, image.height - 1 do
      for x = 0, image.width - 1 do
        local weight, dx = level(x, y), x - middle.x
        mass, xx, xy = mass + weight, xx + weight * dx * dx, xy + weight * dx * (y - middle.y)
      end
    end
    return xx / mass, xy / mass
  end

  it("shows the world as it was a latency before the stamp", function()
    local frame = panning { latency = 0.07 }
    assert.equal(0.1, frame.time)
    assert_at(project(15, 10, { pan = 3, tilt = 0 }), centroid(frame.image), 0.1)

    local _, camera, head = panning { latency = 1 }
    head:move { pan = -20, tilt = 0 }
    repeat
      frame = camera:read()
    until frame.time > 1.05
    assert_at(project(15, 10, { pan = 10, tilt = 0 }), centroid(frame.image), 0.1)
  end)

  it("spreads a dot evenly along the way that it travels", function()
    for _, tilt in ipairs { 0, 30 } do
      local sharp, blurred = panning({}, tilt).image, panning({ exposure = 0.03 }, tilt).image
      local variance = (FOCAL * math.rad(SPEED * 0.03)) ^ 2 / 12
      local sharp_xx, sharp_xy = covariance(sharp)
      local xx, xy = covariance(blurred)
      assert.near(variance, xx - sharp_xx, 0.1 * variance)
      assert.near(tilt == 0 and 0 or -variance, xy - sharp_xy, 0.1 * variance)
      assert_at(centroid(sharp), centroid(blurred), 0.05)
    end
  end)

  it("exposes each row at its own time", function()
    local seen = centroid(panning({ rolling_shutter = 0.08 }).image)
    local time = 0.1 + 0.08 * (seen.y / 255 - 0.5)
    assert_at(project(15, 10, { pan = SPEED * time, tilt = 0 }), seen, 0.1)
  end)

  it("is exactly still again after a move, and as it would be without blur or shutter", function()
    local keys = { "sim", noise = 0, exposure_drift = 0, movers = false, drops = 0, width = 100, height = 70 }
    local function film(extra)
      local head = T.head("sim")
      local camera, pictures = T.camera(merge(keys, extra, { head = head })), {}
      head:move { pan = 20, tilt = 5 }
      for i = 1, 16 do
        local frame = camera:read()
        pictures[i] = frame.image:bytes() .. frame.right:bytes()
      end
      return pictures
    end
    local real, instant = film {}, film { exposure = 0, rolling_shutter = 0 }
    assert.is_true(real[4] ~= instant[4] and real[7] ~= real[16])
    assert.is_true(real[15] == real[16] and real[16] == instant[16])
  end)

  it("drifts slowly in brightness, and goes dark", function()
    local camera = views.clean { scene = BLANK, noise = 0, exposure_drift = 0.15, width = 16, height = 16, fps = 10 }
    local low, high, last = 255, 0, nil
    for _ = 1, 2000 do
      local level = camera:read().image:bytes():byte()
      assert.is_true(math.abs(level - (last or level)) <= 2)
      low, high, last = math.min(low, level), math.max(high, level), level
    end
    assert.same({ 85, 115 }, { low, high })
    camera:set("exposure_drift", false)
    camera:set("light", 0.25)
    assert.equal(25, camera:read().image:bytes():byte())
  end)

  it("loses its share of frames, skipping index and time together", function()
    local camera, frame = views.clean { scene = BLANK, drops = 0.3, width = 16, height = 16 }, nil
    for _ = 1, 3000 do
      frame = camera:read()
    end
    assert.near(0.3, 1 - 3000 / (frame.index + 1), 0.025)
    assert.equal(frame.index / 30, frame.time)
  end)
end)

describe("the simulated world", function()
  it("takes another scene, and keeps the truth about earlier frames", function()
    local camera = views.clean { noise = 0 }
    local before = camera:read()
    local depth = camera:depth(FOVEA, before)
    assert.has_error(function()
      camera:set("scene", "no-such-photo.jpg")
    end)
    assert.equal("room", camera.settings.scene)
    camera:set("scene", BLANK)
    local after = camera:read()
    collectgarbage()
    assert.is_true(after.right:bytes() == ("d"):rep(3 * 348 * 256))
    assert.same({ depth, math.huge }, { camera:depth(FOVEA, before), camera:depth(FOVEA, after) })
  end)

  it("has coherent discs, which all move alike", function()
    local camera = views.clean { scene = BLANK, movers = 0.7, coherent = true, fps = 4 }
    local before, after, steps = camera:objects(camera:read()), camera:objects(camera:read()), {}
    for _, a in ipairs(before) do
      for _, b in ipairs(after) do
        if distance(a, b) < 5 and distance(a, FOVEA) < 120 then
          steps[#steps + 1] = { x = b.x - a.x, y = b.y - a.y }
        end
      end
    end
    assert.is_true(#steps >= 5)
    for _, step in ipairs(steps) do
      assert.near(FOCAL * math.rad(2 / 4), distance(step, { x = 0, y = 0 }), 0.4)
      assert_at(steps[1], step, 0.5)
    end
  end)

  it("has a target that glides at its speed within the limits, listed even out of view", function()
    local camera = views.clean { scene = BLANK, target = { speed = 12 }, width = 40, height = 30, fps = 10 }
    local focal, last, hidden = 20 / math.tan(math.rad(25)), nil, 0
    for _ = 1, 300 do
      local target = camera:objects(camera:read())[1]
      local x, y = target.x - 19.5, 14.5 - target.y
      local length = math.sqrt(x * x + y * y + focal * focal)
      local ray = { x / length, y / length, focal / length }
      if last then
        assert.near(1.2, math.deg(math.acos(ray[1] * last[1] + ray[2] * last[2] + ray[3] * last[3])), 0.005)
      end
      assert.is_true(math.abs(x) < focal * math.tan(math.rad(35)) and math.abs(ray[2]) < math.sin(math.rad(20)))
      last, hidden = ray, hidden + (target.box.width == 0 and 1 or 0)
    end
    assert.is_true(hidden > 0 and hidden < 200)
  end)

  it("draws the target where it lists it, at its size, for either eye", function()
    local black = views.gray(2, 1, function()
      return 0
    end)
    local camera = views.clean { scene = black, noise = 0, fps = 2, stereo = true }
    camera:set("target", { size = 4 })
    camera:read()
    local frame = camera:read()
    for side, image in pairs { left = frame.image, right = frame.right } do
      local target, red = camera:objects(frame, side)[1], image:plane("r")
      assert.equal("target", target.name)
      assert.near(math.pi * (FOCAL * math.tan(math.rad(2))) ^ 2, red:sum(), 15)
      assert_at(centroid(image, 1), target, 0.1)
    end
    camera:set("target", false)
    assert.same({}, camera:objects(camera:read()))
  end)
end)

describe("a second eye with its own motors", function()
  it("looks where its own head does, on the same clock", function()
    local head, right_head, camera = new_head(), new_head(), views.clean { scene = DOT, noise = 0 }
    camera:mount(head, right_head)
    right_head:move { pan = 20, tilt = 6 }
    right_head:wait()
    local frame, expected = camera:read(), project(15, 10, { pan = 20, tilt = 6 })
    assert.is_true(frame.time > 0.1 and head.clock.now == frame.time)
    assert_at(expected, centroid(frame.right), 0.1)
    assert_at(expected, camera:transfer(project(15, 10, AHEAD), frame, frame, "right"), 1e-6)
  end)

  it("has a disparity of f b / z while both heads agree, however the camera is mounted", function()
    local camera = views.clean { roll = 70, mirror = true }
    camera:mount(new_head(), new_head())
    local frame, point = camera:read(), { x = 60, y = 200 }
    local disparity = FOCAL * 0.09 / camera:depth(point, frame)
    assert_at({ x = 60 - disparity, y = 200 }, camera:transfer(point, frame, frame, "right"), 1e-6)
  end)

  it("is missed by name when there is none", function()
    local camera = views.clean { scene = BLANK }
    local frame = camera:read()
    assert.error_matches(function()
      camera:transfer(FOVEA, frame, frame, "right")
    end, "no right image")
  end)
end)

describe("the map error", function()
  it("is 0 for a learner that knows the gains and the tilt offset, whatever the play", function()
    local head = T.head { "sim", gain = { pan = -2, tilt = 0.5 }, tilt_offset = 4, backlash = 2, step = 1 }
    local camera = views.clean { scene = BLANK, head = head }
    local calibrated, tilts = T.learner { "calibrated", fov = 50, width = 348, height = 256 }, {}
    local knowing = {
      aim = function(_, point, pose)
        local tilt = pose.tilt / 2 + 4
        local real = calibrated:aim(point, { pan = -2 * pose.pan, tilt = tilt })
        tilts[math.floor(tilt)] = (tilts[math.floor(tilt)] or 0) + 1
        return { pan = real.pan / -2, tilt = (real.tilt - 4) * 2 }
      end,
    }
    assert.near(0, camera:map_error(knowing), 1e-6)
    assert.same({ [-20] = 35, [0] = 35, [20] = 35 }, tilts)
    assert.is_true(camera:map_error(calibrated) > 100)
  end)

  it("is the mean distance to the fovea for a learner that stays put", function()
    local sum = 0
    for i = 0, 34 do
      sum = sum + distance({ x = (i % 7 - 3) * 348 / 7, y = (math.floor(i / 7) - 2) * 256 / 5 }, { x = 0, y = 0 })
    end
    local idle = {
      aim = function(_, _, pose)
        return pose
      end,
    }
    assert.near(sum / 35, T.camera({ "sim", scene = BLANK }):map_error(idle), 1e-6)
  end)
end)

describe("a random rig", function()
  it("comes in every handedness, and really reaches 60 and 30 degrees", function()
    local kinds = {}
    for seed = 1, 60 do
      local camera, keys = rigs.random(seed)
      local head = T.head(merge(keys, { step = false }))
      head:move { pan = 999, tilt = 999 }
      head:wait()
      local pose = head:true_pose()
      assert.near(60, math.abs(pose.pan), 1e-9)
      assert.near(30, math.abs(pose.tilt), 1e-9)
      assert.is_true(camera.fov >= 35 and camera.fov <= 70)
      kinds[1 + (camera.mirror and 1 or 0) + (pose.pan > 0 and 2 or 0) + (pose.tilt > 0 and 4 or 0)] = true
    end
    assert.same({ true, true, true, true, true, true, true, true }, kinds)
  end)

  it("has a realistic twin that opens", function()
    local camera, head = rigs.realistic(3)
    assert.equal(rigs.random(3).roll, camera.roll)
    camera = T.camera(merge(camera, { scene = BLANK, head = T.head(head) }))
    assert.is_true(camera:depth(FOVEA, camera:read()) < 3)
  end)
end)
