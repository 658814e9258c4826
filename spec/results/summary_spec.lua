local base = require("tectum.core.base")
local refuses = require("spec.support.pictures").refuses
local results = require("tectum.results")
local statistics = require("tectum.results.statistics")

local function sweep()
  return results.new({
    { learner = "a", seed = 1, error = 1, hit = true },
    { learner = "a", seed = 1, error = 2, hit = false },
    { learner = "a", seed = 1, error = 3 },
    { learner = "a", seed = 2, error = 10 },
    { learner = "a", seed = 2, error = 0 / 0 },
    { learner = { "b", alpha = 0.5 }, seed = 1, error = 7 },
    { learner = { "b", alpha = 0.5 }, seed = 1, error = 9 },
  }, {}, { axes = { "learner", "seed" }, changes = { { n = 1, key = "prism", value = false } } })
end

describe("trials", function()
  it("are the means of each combination of the axes, also in a selection", function()
    assert.same({ 2, 10, 8 }, sweep():trials("error"))
    assert.same({ 2, 8 }, sweep():where({ seed = 1 }):trials("error"))
    assert.same(sweep().changes, sweep():where({ seed = 1 }).changes)
    assert.same({}, sweep():where({ seed = 3 }):trials("error"))
    assert.same({ 2 }, results.new({ { x = 1 }, { x = 3 } }):trials("x"))
  end)

  it("do not drop one that has no values", function()
    local means = sweep():trials("hit")
    assert.same({ 3, 0.5, true }, { #means, means[1], means[2] ~= means[2] })
  end)
end)

describe("groups", function()
  it("come in order of first appearance, and keep rows that lack the value", function()
    local found = {}
    for i, group in ipairs(sweep():groups("hit")) do
      found[i] = { group.key, #group.rows }
    end
    assert.same({ { { hit = true }, 1 }, { { hit = false }, 1 }, { {}, 5 } }, found)
    assert.same({ 2, 10 }, sweep():groups({ "learner" })[1]:trials("error"))
  end)

  it("of a later column come within those of an earlier one", function()
    local means = {}
    for i, group in ipairs(sweep():groups({ "seed", "learner" })) do
      means[i] = group:mean("error")
    end
    assert.same({ 2, 8, 10 }, means)
  end)
end)

describe("a summary", function()
  it("counts, averages, and resamples whole trials", function()
    local summary = sweep():summary { "error", "hit", by = "learner" }
    assert.same(
      { "learner", "column", "rows", "missing", "trials", "mean", "median", "low", "high" },
      summary:columns()
    )
    local b = { "b", alpha = 0.5 }
    -- Of two trials, a quarter of the resamples hold only the one, and a quarter only the other.
    assert.same({
      {
        learner = "a",
        column = "error",
        rows = 5,
        missing = 1,
        trials = 2,
        mean = 4,
        median = 2.5,
        low = 2,
        high = 10,
      },
      { learner = "a", column = "hit", rows = 5, missing = 3, trials = 1, mean = 0.5, median = 0.5 },
      { learner = b, column = "error", rows = 2, missing = 0, trials = 1, mean = 8, median = 8 },
      { learner = b, column = "hit", rows = 2, missing = 2, trials = 0 },
    }, summary.rows)
    assert.same(summary.rows, sweep():summary({ { "error", "hit" }, by = { "learner" } }).rows)
  end)

  it("of no rows says so", function()
    assert.same({ { column = "error", rows = 0, missing = 0, trials = 0 } }, results.new({}):summary("error").rows)
  end)

  it("has the interval that the central limit theorem gives, the same for the same seed", function()
    local random, rows = base.generator(2), {}
    for seed = 1, 1200 do
      rows[seed] = { seed = seed, x = random() } -- With a variance of 1/12, the mean's deviation is 1/120.
    end
    local many = results.new(rows, {}, { axes = { "seed" } })
    local row = many:summary("x").rows[1]
    assert.near(row.mean - 1.96 / 120, row.low, 0.002)
    assert.near(row.mean + 1.96 / 120, row.high, 0.002)
    assert.same(row, many:summary({ "x", seed = 1 }).rows[1])
    assert.not_equal(row.low, many:summary({ "x", seed = 2 }).rows[1].low)
  end)

  it("names mistakes", function()
    local rows = sweep()
    refuses("did you mean 'error'", rows.summary, rows, "eror")
    refuses("did you mean 'learner'", rows.summary, rows, { "error", by = "lerner" })
    refuses("unknown setting 'bye'", rows.summary, rows, { "error", bye = "learner" })
    refuses("needs a column", rows.summary, rows, { by = "learner" })
    refuses("a column's name or a list of names, not 3", rows.summary, rows, { "error", by = 3 })
    refuses("cannot group by 'mean'", rows.summary, rows, { "error", by = "mean" })
  end)
end)

describe("the interval of a median", function()
  it("is where resampling puts it", function()
    local random, RESAMPLES = base.generator(5), 4000
    for _, n in ipairs({ 3, 9, 21, 41 }) do
      local medians = {}
      for i = 1, RESAMPLES do
        local ranks = {}
        for j = 1, n do
          ranks[j] = math.ceil(random(0, n))
        end
        medians[i] = statistics.median(ranks)
      end
      table.sort(medians)
      local rank = statistics.median_interval_rank(n)
      assert.is_true(medians[72] <= rank and rank <= medians[128]) -- 2.5% is the 100th, give or take 10.
    end
  end)
end)
