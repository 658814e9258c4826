local T = require("tectum")
local files = require("spec.support.files")
local fixations = require("tectum.fixations")

local function row_of(values)
  local map = T.map(#values, 1)
  for i, value in ipairs(values) do
    map:set(i - 1, 0, value)
  end
  return map
end

local function at(...)
  local points = {}
  for i, x in ipairs { ... } do
    points[i] = { x = x, y = 0 }
  end
  return points
end

local function assert_scores(expected, scores)
  for name, value in pairs(expected) do
    assert.near(value, scores[name], 1e-6, name)
  end
end

describe("T.metrics", function()
  it("agrees with a case worked by hand", function()
    -- The map is (0.1 0.2 0.3 0.4) as a distribution, with mean 2.5 and variance 1.25; the density is (0 0 0.5 0.5).
    assert_scores({
      auc = (2.5 + 3.5) / 8,
      shuffled_auc = (1 + 0.5 + 0 + 1 + 1 + 0.5) / 6,
      nss = 1 / math.sqrt(1.25),
      cc = 0.25 / (math.sqrt(1.25) * 0.25),
      kl = 0.5 * math.log(0.5 / 0.3) + 0.5 * math.log(0.5 / 0.4),
      sim = 0.7,
    }, T.metrics(row_of { 1, 2, 3, 4 }, at(2, 3), { sigma = 0, others = at(0, 2, 3) }))
  end)

  it("counts a tie as half, and a repeated fixation twice", function()
    assert_scores({ auc = (3 + 3 + 1) / 12, nss = 1 / 3 }, T.metrics(row_of { 0, 0, 1, 1 }, at(3, 3, 0)))
  end)

  it("lifts a negative map to 0 before taking it as a distribution", function()
    local scores = T.metrics(row_of { -3, -2, -1, 0 }, at(3), { sigma = 0 })
    assert_scores({ auc = 3.5 / 4, kl = math.log(2), sim = 0.5 }, scores)
    assert.is_nil(scores.shuffled_auc)
  end)

  it("bounds the cost of a fixation where the map is 0", function()
    assert_scores({ kl = -math.log(2.2204e-16), sim = 0, cc = -1 }, T.metrics(row_of { 0, 1 }, at(0), { sigma = 0 }))
  end)

  for _, level in ipairs { 0, 0.1, -7, 3e38 } do
    it("takes a flat map of " .. level .. " for chance", function()
      local scores = T.metrics(T.map(37, 5) + level, at(4), { sigma = 0, others = at(1, 9) })
      assert_scores({ auc = 0.5, shuffled_auc = 0.5, nss = 0, cc = 0, kl = math.log(185), sim = 1 / 185 }, scores)
    end)
  end

  it("blurs the fixations by 3% of the longer side, or by sigma", function()
    local dot, points = T.map(200, 150), { { x = 100, y = 70 } }
    dot:set(100, 70, 1)
    assert_scores({ cc = 1, kl = 0, sim = 1 }, T.metrics(dot:blur(6), points))
    -- Between round Gaussians of 5 and 10 px, KL = 2 log 2 + 1/4 - 1; cutting them at 3 sigma adds a little.
    assert.near(2 * math.log(2) - 0.75, T.metrics(dot:blur(10), points, { sigma = 5 }).kl, 0.02)
  end)

  it("gives the AUC that counting all pairs gives", function()
    local map, points, wins = T.map(23, 7), {}, 0
    for i = 0, 23 * 7 - 1 do
      map:set(i % 23, math.floor(i / 23), i * i % 17)
    end
    for count = 1, 20 do
      points[count] = { x = count * 5 % 23, y = count % 7 }
      for i = 0, 23 * 7 - 1 do
        local lead = map:get(points[count].x, points[count].y) - i * i % 17
        wins = wins + (lead > 0 and 1 or lead == 0 and 0.5 or 0)
      end
      assert.near(wins / count / (23 * 7), T.metrics(map, points).auc, 1e-12)
    end
  end)

  it("takes the nearest pixel, and leaves out a stray fixation", function()
    local map = row_of { 1, 2, 3, 4 }
    assert.same(T.metrics(map, at(0, 3)), T.metrics(map, at(-0.4, 2.6, 1e300)))
  end)

  for _, case in ipairs {
    { "2 of the 3 fixations lie outside the 40x30 map (they reach x = 79, y = 0)", at(5, 50, 79) },
    { "2 of the 2 others lie outside", at(5), { others = at(-3, 50) } },
    { "seem to be fractions of the image", at(0.25, 0.75) },
    { "the list of fixations is empty", {} },
    { "fixations must be a list of points", "fixations.csv" },
    { "a fixation.x must be a finite number, not nan", at(0 / 0) },
    { "did you mean 'sigma'", at(5), { sigam = 1 } },
    { "the map holds NaN or infinity", at(5), nil, T.map(40, 30) / 0 },
    { "the first argument must be a map", at(5), nil, "map.npy" },
  } do
    it("says: " .. case[1], function()
      assert.error_matches(function()
        T.metrics(case[4] or T.map(40, 30), case[2], case[3])
      end, case[1], 1, true)
    end)
  end
end)

describe("a table of fixations", function()
  local function read(text)
    local folder = files.folder()
    finally(function()
      files.remove(folder)
    end)
    return fixations.read(files.write(folder .. "/fixations.csv", text))
  end

  it("is grouped by image, whose name stays text", function()
    assert.same({
      { image = "007", line = 4, { x = 3, y = 4.5 } },
      { image = "b; c.jpg", line = 3, { x = 1, y = 2 }, { x = 5, y = 6 } },
    }, read('Study 2\r\nY;Subject;Image;X\r\n2;a;"b; c.jpg";1\r\n4,5;a; 007 ;3\r\n\r\n6;b;"b; c.jpg ";5\r\n'))
  end)

  it("needs an image in each row", function()
    assert.error_matches(function()
      read("image,x,y\na.jpg,1,2\n,3,4\n")
    end, "line 3: image is empty")
  end)

  it("needs a row", function()
    assert.error_matches(function()
      read("image,x,y\n")
    end, "has no fixations")
  end)
end)
