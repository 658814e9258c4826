local T = require("tectum")
local learner = require("tectum.learner")
local tables = require("tectum.tables")

local HOME = { pan = 0, tilt = 0 }

local function frames(width, height, format)
  local data = ("tectum"):rep(width * height):sub(1, width * height * (format == "rgb" and 3 or 1))
  local image = T.image({ width = width, height = height, format = format or "gray", data = data })
  return { image, image }
end

local function refuses(message, action, ...)
  local succeeded, err = pcall(action, ...)
  assert.is_false(succeeded)
  assert.equal("usage", err.kind)
  assert.matches(message, tostring(err), 1, true)
end

for _, name in ipairs(learner.names) do
  describe("T.learner " .. name, function()
    local function new(width, height)
      return T.learner({ name, width = width, height = height })
    end

    local function saccade(changes)
      local base = { from = HOME, to = { pan = 5, tilt = 0 }, before = frames(40, 30), after = frames(40, 30) }
      return tables.merge(base, changes)
    end

    it("tells its name, size and settings", function()
      local made = new(40, 30)
      assert.same({ name, 40, 30, 1 }, { made.name, made.width, made.height, made.settings.seed })
    end)

    it("maps each pixel to what aim gives from the home pose", function()
      local made = new(40, 30)
      local pan, tilt = made:map()
      local pose = made:aim({ x = 39, y = 7 }, HOME)
      assert.near(pose.pan, pan:get(39, 7), 1e-5)
      assert.near(pose.tilt, tilt:get(39, 7), 1e-5)
    end)

    it("stays finite at any size, and for points outside the image", function()
      for _, size in ipairs({ { 1, 1 }, { 2, 3 }, { 640, 8 }, { 5, 300 }, { 33, 33 } }) do
        local made, still = new(size[1], size[2]), frames(size[1], size[2])
        local lesson = made:observe(saccade({ point = { x = 0, y = 0 }, before = still, after = still }))
        assert.is_false(lesson.learned)
        local pose = made:aim({ x = -1e9, y = 1e9 }, HOME)
        assert.is_true(math.abs(pose.pan + pose.tilt) < math.huge)
      end
    end)

    it("names what is wrong with a call", function()
      local made = new(40, 30)
      refuses("height is missing", new, 40)
      refuses("point.x must be a finite number", made.aim, made, { x = 0 / 0, y = 1 }, HOME)
      refuses("within 1e9", made.aim, made, { x = 1, y = 1 }, { pan = 1e300, tilt = 0 })
      refuses("with a colon", made.aim, { x = 1, y = 1 }, HOME)
      refuses("width cannot change", made.set, made, "width", 50)
      refuses("did you mean 'before'", made.observe, made, saccade({ befor = {} }))
      refuses("after[2] must be an image", made.observe, made, saccade({ after = { frames(40, 30)[1] } }))
      refuses("is 30x40 but the learner is for 40x30", made.observe, made, saccade({ after = frames(30, 40) }))
      refuses("some frames are gray", made.observe, made, saccade({ after = frames(40, 30, "rgb") }))
    end)
  end)
end
