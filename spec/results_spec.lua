local base = require("tectum.core.base")
local csv = require("tectum.csv")
local files = require("spec.support.files")
local results = require("tectum.results")

local function sample()
  return results.new({
    { n = 1, error = 4, hit = true, channel = "color" },
    { n = 2, error = 1, hit = false, channel = "motion", mood = "curious" },
    { n = 3, error = 0 / 0, channel = "color" },
    { n = 4, error = 10, hit = true, channel = "depth" },
  }, { "n", "pan", "hit", "error" })
end

local function numbers(selection)
  local list = {}
  for i, row in ipairs(selection.rows) do
    list[i] = row.n
  end
  return list
end

describe("results", function()
  it("selects by value, list and predicate", function()
    assert.same({ 1, 3 }, numbers(sample():where { channel = "color" }))
    assert.same({ 2 }, numbers(sample():where { hit = false }))
    assert.same({ 3, 4 }, numbers(sample():where { channel = { "color", "depth" }, n = { 2, 3.0, 4 } }))
    assert.same(
      { 1, 2 },
      numbers(sample():where {
        error = function(value)
          return value < 5
        end,
      })
    )
    assert.same(
      {},
      numbers(sample():where {
        pan = function(value)
          return value < 5
        end,
      })
    )
    assert.same(
      { 3 },
      numbers(sample():where(function(row)
        return row.hit == nil
      end))
    )
  end)

  it("selects a variant by its contents, not as a list of names", function()
    local variants = results.new({
      { n = 1, learner = "rodemann" },
      { n = 2, learner = { "rodemann", alpha = 0.4 } },
      { n = 3, learner = { "rodemann", alpha = 0.8 } },
    })
    assert.same({ 2 }, numbers(variants:where { learner = { "rodemann", alpha = 0.4 } }))
    assert.same({ 1, 3 }, numbers(variants:where { learner = { "rodemann", { "rodemann", alpha = 0.8 } } }))
  end)

  it("averages, and counts what is missing", function()
    assert.same({ 5, 1 }, { sample():mean("error") })
    assert.same({ 2 / 3, 1 }, { sample():mean("hit") })
    assert.same({ 4, 1 }, { sample():median("error") })
    assert.same({ 2.5, 0 }, { sample():median("n") })
  end)

  it("gives nil over no values", function()
    assert.same({ nil, 4 }, { sample():mean("pan") })
    assert.same({ nil, 0 }, { sample():where { n = 9 }:median("mood") })
    assert.same({ nil, 0 }, { results.new({}):mean("error") })
  end)

  it("names a mistaken column", function()
    assert.error_matches(function()
      sample():mean("eror")
    end, "mean: unknown column 'eror' %(did you mean 'error'")
    assert.error_matches(function()
      sample():where { chanel = 1 }
    end, "did you mean 'channel'")
    assert.error_matches(function()
      sample():median("channel")
    end, "a row has 'color'")
    assert.error_matches(function()
      sample():where("n")
    end, "where takes")
  end)

  it("prints in columns", function()
    local rows = { { n = 1, x = 2 / 3, name = "café" }, { n = 20, x = 0.000012345 } }
    assert.equal(
      " n         x  name\n 1     0.667  café\n20  1.23e-05\n(2 rows)",
      tostring(results.new(rows, { "n", "y", "x" }))
    )
    for n = 1, 500 do
      rows[n] = { n = n }
    end
    assert.matches("\n 10\n%.%.%.\n491\n.*500\n%(500 rows%)$", tostring(results.new(rows)))
  end)

  describe("saved", function()
    local folder, path
    before_each(function()
      folder = files.folder()
      path = folder .. "/out.csv"
    end)
    after_each(function()
      files.remove(folder)
    end)

    local function saved(rows, leading)
      results.new(rows, leading):save(path)
      return files.read(path)
    end

    it("has the leading columns, then the others sorted", function()
      sample():where { n = { 2, 3 } }:save(path)
      assert.equal("n,pan,hit,error,channel,mood\n2,,false,1,motion,curious\n3,,,nan,color,\n", files.read(path))
      assert.equal("n,x\n", saved({}, { "n", "x" }))
      assert.equal('x\n""\n5\n', saved({ {}, { x = 10 / 2 } }))
    end)

    it("has numbers that read back exactly", function()
      local random, rows = base.generator(3), { { x = 0.1 + 0.2 }, { x = 2 ^ 53 }, { x = 5e-324 } }
      for exponent = -300, 300 do
        rows[#rows + 1] = { x = random(-1, 1) * 10 ^ exponent }
      end
      assert.matches("^x\n0.30000000000000004\n9007199254740992\n", saved(rows))
      assert.same(rows, (csv.read(path, { "x" })))
    end)

    it("keeps text as text", function()
      local row = { ["=a"] = "=1+1", b = 'a,"b"', c = "@x", d = "-1", e = -1, f = "two\nlines", g = "50%_x" }
      assert.equal('\'=a,b,c,d,e,f,g\n\'=1+1,"a,""b""",\'@x,\'-1,-1,"two\nlines",50%_x\n', saved({ row }))
    end)

    it("spells out a variant", function()
      assert.equal('learner\n"{rodemann, alpha = 0.5}"\n', saved({ { learner = { "rodemann", alpha = 0.5 } } }))
    end)

    it("replaces the file in one step", function()
      local reader = assert(io.open(files.write(path, "old")))
      assert.equal("n\n1\n", saved({ { n = 1 } }))
      assert.equal("old", reader:read("*a"))
      reader:close()
      assert.same({ "out.csv" }, files.list(folder))
    end)

    it("refuses another format, and names a missing folder", function()
      assert.error_matches(function()
        sample():save(folder .. "/out.xlsx")
      end, "as .csv, .jsonl, .md, .tex, not as .xlsx")
      assert.error_matches(function()
        sample():save(folder .. "/none/out.csv")
      end, "none/out.csv.*folder")
      assert.same({}, files.list(folder))
    end)
  end)
end)
