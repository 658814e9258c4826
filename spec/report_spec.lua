local files = require("spec.support.files")
local report = require("tectum.report")
local results = require("tectum.results")
local tables = require("tectum.tables")

describe("a report", function()
  local folder
  before_each(function()
    folder = files.folder()
  end)
  after_each(function()
    files.remove(folder)
  end)

  local function page(run)
    report.write(folder, tables.merge({ name = "trial run", state = "passed" }, run))
    return files.read(folder .. "/report.html")
  end

  --- What a reader sees, on one line.
  local function text(run)
    return (page(run):match("<body>(.*)"):gsub("%b<>", " "):gsub("%s+", " "))
  end

  it("needs only a name and a state", function()
    assert.equal(" trial run Interrupted ", text { state = "interrupted" })
  end)

  it("gives each verdict, with enough digits to see why", function()
    local shown = text {
      started = 86400,
      seconds = 3725,
      expectations = {
        { name = "near", value = 2.00001, values = { 1, 3.00002 }, operator = ">", limit = 2, passed = true },
        { name = "none", operator = "<=", limit = 1 / 3, passed = false, reason = "no rows" },
      },
    }
    assert.matches("1 of 2 expectations met · 1970-01-02 00:00 UTC · 1 h 02 min", shown, 1, true)
    assert.matches("Pass near 2.00001 must be &gt; 2 median of 2 trials 1, 3 ", shown, 1, true)
    assert.matches("Fail none no value must be ≤ 0.333 no rows", shown, 1, true)
  end)

  it("embeds a figure's bytes, or says that it cannot", function()
    for _, bytes in ipairs({ "\0\255\16", "\251\255\254a", "ab\128\1\2" }) do
      files.write(folder .. "/twin.png", bytes)
      local html = page { files = { { path = "a #1.pdf", preview = "twin.png", kind = "figure" } } }
      assert.equal(files.output({ "base64", folder .. "/twin.png" }), html:match('base64,(.-)"') .. "\n")
      assert.matches('href="a%20%231.pdf"', html, 1, true)
    end
    assert.matches("cannot be shown here", text { files = { { path = "gone.svg", kind = "figure" } } })
  end)

  it("shows a short table whole, and the start of a long one", function()
    local rows, listed = { { n = 1, label = "=1+1", v = 2 / 3 } }, { files = { { path = "t.csv", kind = "table" } } }
    results.new(rows, { "n", "empty" }):save(folder .. "/t.csv")
    assert.matches("t.csv · 1 row n label v 1 =1+1 0.667 ", text(listed), 1, true)
    for n = 1, 500 do
      rows[n] = { n = n }
    end
    results.new(rows):save(folder .. "/t.csv")
    assert.matches("first 10 rows n 1 2 3 4 5 6 7 8 9 10 $", text(listed))
  end)

  it("lists trials with the same error together", function()
    local failed = {}
    for seed, problem in ipairs({ "boom", "bang", "boom" }) do
      failed[seed] = { axes = { seed = seed }, error = problem }
    end
    local shown = text { sweeps = { { total = 5, finished = 2, failed = failed } } }
    assert.matches("2 of 5 trials finished.* 2 trials {seed = 1}, {seed = 3} boom seed = 2 bang", shown)
  end)

  it("gives a command that a shell takes word for word", function()
    local command = page({ rerun = { "printf", "[%s]", "a b", "$(x)", "it's", "" } }):match('"command">(.-)</pre>')
    assert.equal("[a b][$(x)][it's][]", files.output({ "sh", "-c", (command:gsub("&#39;", "'")) }))
  end)
end)
