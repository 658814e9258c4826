local T = require("tectum")
local files = require("spec.support.files")
local heads = require("tectum.heads.sim")
local views = require("spec.support.views")

local FOCAL, FOVEA, BLANK = views.FOCAL, views.FOVEA, views.BLANK
local assert_at, centroid, project = views.assert_at, views.centroid, views.project
local clean, dot_at, gray, green, posable = views.clean, views.dot_at, views.gray, views.green, views.posable

describe("the simulated camera", function()
  describe("on a panorama", function()
    it("shows a dot where pan, then tilt, put it, and knows where it goes", function()
      local camera, look = posable { scene = dot_at(40, 22), noise = 0 }
      local first = look(28, 10)
      local seen = project(40, 22, { pan = 28, tilt = 10 })
      for _, pose in ipairs { { pan = 40, tilt = 22 }, { pan = 57, tilt = 30 }, { pan = 25.3, tilt = 8.1 } } do
        local frame, expected = look(pose.pan, pose.tilt), project(40, 22, pose)
        assert_at(expected, centroid(frame.image), 0.1)
        assert_at(expected, camera:transfer(seen, first, frame), 1e-9)
        local distance = math.sqrt((expected.x - FOVEA.x) ^ 2 + (expected.y - FOVEA.y) ^ 2)
        assert.near(distance, camera:miss(seen, { pan = 28, tilt = 10 }, pose), 1e-9)
      end
    end)

    it("has no seam behind the head", function()
      local _, look = posable { scene = dot_at(180, 0), noise = 0 }
      assert_at(project(180, 0, { pan = 175, tilt = 3 }), centroid(look(175, 3).image), 0.1)
    end)

    it("puts what is behind it far outside the image", function()
      local camera, look = posable { scene = BLANK }
      local point = camera:transfer(FOVEA, look(0, 0), look(120, 0))
      assert.is_true(point.x < -1e4 and point.x > -1e6)
      assert.is_true(camera:miss(FOVEA, { pan = 0, tilt = 0 }, { pan = 180, tilt = 0 }) > 1e4)
    end)

    it("filters away detail that it cannot resolve", function()
      local stripes = gray(720, 360, function(x)
        return x % 2 * 200
      end)
      local image = clean({ scene = stripes, width = 32, height = 24, noise = 0 }):read().image
      local low, high = image:plane("g"):range()
      assert.near(100, 255 * low, 6)
      assert.near(100, 255 * high, 6)
    end)

    it("keeps the proportions of an ordinary photograph", function()
      local disc = gray(180, 240, function(x, y)
        return (x - 89.5) ^ 2 + (y - 119.5) ^ 2 < 100 and 255 or 0
      end)
      local level, wide, tall = green(clean({ scene = disc, noise = 0 }):read().image), 0, 0
      for i = 0, 255 do
        wide, tall = wide + level(46 + i, 128) / 255, tall + level(174, i) / 255
      end
      assert.near(2 * FOCAL * math.tan(math.rad(10)), wide, 1) -- 180 px span 180 degrees.
      assert.near(wide, tall, 1)
    end)

    it("sees a file anew once it has been rewritten", function()
      local folder = files.folder()
      local path = folder .. "/scene.png"
      finally(function()
        files.remove(folder)
      end)
      for _, width in ipairs { 10, 200 } do
        gray(width, 5, function()
          return width
        end):save(path)
        assert.equal(width, green(clean({ scene = path, noise = 0 }):read().image)(9, 9))
      end
    end)

    it("has one eye, no depth and no movers", function()
      local camera = clean { scene = BLANK }
      local frame = camera:read()
      assert.is_nil(frame.right)
      assert.equal(math.huge, camera:depth(FOVEA, frame))
      assert.same({}, camera:objects(frame))
    end)
  end)

  describe("in the room", function()
    -- The shift along a row, to a fraction of a pixel, that best matches the patch around (x, y).
    local function best_shift(left, right, x, y)
      local costs, best = {}, 1
      for shift = 0, 33 do
        costs[shift] = 0
        for row = y - 4, y + 4 do
          for column = x - 4, x + 4 do
            costs[shift] = costs[shift] + (left(column, row) - right(column - shift, row)) ^ 2
          end
        end
      end
      for shift = 1, 32 do
        best = costs[shift] < costs[best] and shift or best
      end
      return best + (costs[best - 1] - costs[best + 1]) / (2 * (costs[best - 1] - 2 * costs[best] + costs[best + 1]))
    end

    it("shows disparities of f b / z", function()
      local camera, look = posable { noise = 0 }
      for _, pose in ipairs { { 0, 0 }, { -45, -25 } } do
        local frame, errors = look(pose[1], pose[2]), {}
        local left, right = green(frame.image), green(frame.right)
        for y = 10, 245, 20 do
          for x = 45, 340, 25 do
            local disparity = FOCAL * 0.09 / camera:depth({ x = x, y = y }, frame)
            errors[#errors + 1] = math.abs(best_shift(left, right, x, y) - disparity)
          end
        end
        table.sort(errors)
        assert.near(0, errors[#errors / 2], 0.2)
      end
    end)

    it("has its floor 1.15 m below the eye", function()
      local camera, look = posable {}
      assert.near(1.15 / math.sin(math.rad(60)), camera:depth(FOVEA, look(0, -60)), 1e-9)
    end)

    it("is closed in every direction", function()
      local camera, look = posable { width = 48, height = 48, fov = 100, stereo = false }
      local farthest = 0
      for _, pose in ipairs { { 0, 0 }, { 90, 0 }, { 180, 0 }, { 270, 0 }, { 0, 90 }, { 0, -90 } } do
        local frame = look(pose[1], pose[2])
        for i = 0, 48 * 48 - 1, 5 do
          farthest = math.max(farthest, camera:depth({ x = i % 48, y = math.floor(i / 48) }, frame))
        end
      end
      assert.near(10.2, farthest, 0.01) -- The garden.
    end)

    it("has things that move now and then, inside their boxes", function()
      local camera = clean { noise = 0, stereo = false, fps = 2 }
      local previous, still, names = camera:read(), 0, {}
      for _ = 1, 60 do
        local frame = camera:read()
        still = still + (frame.image:bytes() == previous.image:bytes() and 1 or 0)
        previous = frame
        for _, object in ipairs(camera:objects(frame)) do
          names[object.name] = true
          if object.name == "balloon" then
            local box = object.box
            local middle = frame.image:crop { x = box.x + 14, y = box.y + 14, width = box.width - 28, height = 12 }
            assert.is_true(middle:plane("r"):mean() > 2 * middle:plane("g"):mean())
          end
        end
      end
      assert.same({ ball = true, balloon = true }, names)
      assert.is_true(still > 20 and still < 50)
      camera:set("movers", false)
      assert.same({}, camera:objects(camera:read()))
    end)
  end)

  describe("with a share of movers", function()
    it("has that much of the view covered, wherever it looks", function()
      for _, share in ipairs { 0.3, 0.7 } do
        local _, look = posable { scene = BLANK, movers = share, noise = 0, fps = 0.1 }
        local covered = 0
        for i = 1, 200 do
          local bytes = look(37 * i, 60 * math.sin(i)).image:bytes()
          for pixel = 1, #bytes, 3 * 891 do
            covered = covered + (bytes:sub(pixel, pixel + 2) == "ddd" and 0 or 1)
          end
        end
        assert.near(share, covered / 200 / 100, 0.04)
      end
    end)

    it("shows the same after resting as after turning", function()
      local keys = { noise = 0, width = 100, height = 70, fps = 3 }
      local resting, rest = posable(keys)
      local turning, turn = posable(keys)
      for _, movers in ipairs { true, true, 0.5, 0.5, 0.1, false, true } do
        resting:set("movers", movers)
        turning:set("movers", movers)
        rest(-5, -5)
        turn(20, 0)
        local kept, fresh = rest(-5, -5), turn(-5, -5)
        assert.is_true(kept.image:bytes() == fresh.image:bytes() and kept.right:bytes() == fresh.right:bytes())
      end
    end)
  end)

  it("adds fresh noise of the given strength", function()
    local camera = clean { scene = BLANK }
    for _, sigma in ipairs { 2, 9 } do
      camera:set("noise", sigma)
      local first, second = camera:read().image:plane("r") * 255, camera:read().image:plane("r") * 255
      assert.near(100, first:mean(), 0.03 * sigma)
      local change = first - second
      assert.near(sigma ^ 2 + 1 / 12, (change * change):mean() / 2, 0.04 * sigma ^ 2) -- 1 / 12 is the rounding.
    end
  end)

  it("gives the same bytes for the same seed only", function()
    local function film(seed)
      local camera = clean { seed = seed, movers = 0.2, width = 100, height = 70 }
      return camera:read().image:bytes() .. camera:read().right:bytes()
    end
    assert.is_true(film(5) == film(5))
    assert.is_false(film(5) == film(6))
  end)

  it("shares its clock with a simulated head", function()
    local head = heads.new { faults = false, speed = 10, acceleration = 100 }
    local camera = clean { scene = BLANK, head = head, fps = 10 }
    local first = camera:read()
    assert.same({ 0, 0 }, { first.index, first.time })
    head:move { pan = 10, tilt = 0 }
    local second = camera:read()
    assert.same({ 1, 0.1, 0.5 }, { second.index, second.time, head:pose().pan })
    assert.near(FOVEA.x - FOCAL * math.tan(math.rad(0.5)), camera:transfer(FOVEA, first, second).x, 1e-9)
    head:wait()
    local third = camera:read()
    assert.same({ 2, 1.1 }, { third.index, third.time })
  end)

  it("names what it refuses", function()
    local camera = clean { scene = BLANK }
    local frame = camera:read()
    for message, mistake in pairs {
      ["movers must be true, false or a share"] = { clean, { movers = 1 } },
      ["scene must be 'room'"] = { clean, { scene = T.map(2, 2) } },

      ["no%-such%-photo.jpg"] = { clean, { scene = "no-such-photo.jpg" } },
      ["fov cannot change"] = { camera.set, camera, "fov", 30 },
      ["must be a head"] = { camera.mount, camera, {} },
      ["to must be a frame"] = { camera.transfer, camera, FOVEA, frame, {} },
      ["point.x must be a finite number"] = { camera.depth, camera, { x = 0 / 0, y = 0 }, frame },
    } do
      assert.error_matches(function()
        mistake[1](mistake[2], mistake[3], mistake[4], mistake[5])
      end, message)
    end
    camera:close()
    assert.error_matches(function()
      camera:read()
    end, "closed")
  end)
end)
