local files = require("spec.support.files")
local json = require("tectum.json")
local lines = require("tectum.runs.lines")
local runs = require("spec.support.runs")

local assert_exit = runs.assert_exit

describe("a run folder", function()
  local lab = runs.scratch(before_each, after_each)

  it("holds the script, the settings, versions, input hashes, rows and copies", function()
    local script = [[
      T.image{ width = 96, height = 72, format = "gray", data = ("ab"):rep(96 * 36) }:save("in.png")
      T.gaze{ camera = "in.png" }
      local g = T.gaze{ camera = SMALL, head = "sim", seed = 7, learner = "rodemann", record = { video = "v.mp4" } }
      g:on("saccade", function(row) row.mood = print end)
      g:run{ saccades = 2 }:save("rows.csv")]]
    assert_exit(0, "Report: out/report.html", lab:run(script, "--set", "hold=0.25"))
    local run = lab:show()
    assert.same({ "passed", 1, 2, lab:read("script.lua") }, { run.state, run.version, run.rows, run.script.text })
    local settings = run.settings
    assert.same(
      { "1 | 7", 0.25, 0.8, 7 },
      { settings.seed, settings.hold, settings["learner.alpha"], settings["head.seed"] }
    )
    assert.matches("^Lua", run.versions.lua)
    assert.equal(lab:shell("sha256sum in.png"):sub(1, 64), run.inputs[1].sha256)
    assert.equal(lab:read("rows.csv"), lab:read("out/files/rows.csv"))
    assert.equal(lab:read("v.mp4"), lab:read("out/files/v.mp4"))
    local row = lines.decode_all(lab:read("out/rows.jsonl"))[2]
    assert.same({ 2, 2, "function" }, { row.gaze, row.n, row.mood })
  end)

  for signal, status in pairs({ sigint = 3, sigterm = 3, sigkill = 137 }) do
    it("keeps the finished rows after " .. signal .. " at saccade 37, and is listed as interrupted", function()
      local script = [[
        local function policy(g) g:look{ pan = #g.rows % 2, tilt = 0 } end
        local g = T.gaze{ camera = SMALL, head = "sim", faults = false, learner = "rodemann", policy = policy }
        g:on("frame", function()
          if #g.rows == 37 and g.saccade then
            uv.kill(uv.os_getpid(), arg[1])
          end
        end)
        g:run{ saccades = 50 }]]
      assert_exit(status, "", lab:run(script, "--", signal))
      assert.equal(37, #lines.decode_all(lab:read("out/rows.jsonl")))
      assert_exit(0, "interrupted.* %./out\n", lab:tectum("runs", "."))
      assert_exit(0, "out/rows.jsonl %(37 rows%)", lab:tectum("show", "out"))
      assert.is_nil(lab:show().resume)
      assert.matches("[Ii]nterrupted", lab:read("out/report.html"))
    end)
  end

  it("is running while its process lives, and cannot be resumed then", function()
    local script = [[
      local tectum = "'" .. uv.exepath() .. "' "
      os.execute(tectum .. "runs . ; " .. tectum .. "run --resume out")]]
    assert_exit(0, "running.*%./out\n.*is still running", lab:run(script))
  end)

  it("never takes the place of another", function()
    lab:write("")
    assert_exit(0, "", lab:shell([[for i in 1 2 3 4; do "$0" run script.lua & done; wait]]))
    local listed = assert(json.decode((lab:tectum("runs", "--json"))))
    assert.same({ 4, "passed", "script" }, { #listed, listed[4].state, listed[4].name })
    assert_exit(2, "holds a run", lab:tectum("run", "script.lua", "--out", listed[1].folder))
    assert_exit(2, "holds a run", lab:tectum("run", "script.lua", "--out", listed[1].folder, "--shard", "1/2"))
    assert_exit(2, "not empty", lab:tectum("run", "script.lua", "--out", "."))
    assert.same({ "runs", "script.lua" }, files.list(lab.folder))
  end)

  it("says why it cannot be opened", function()
    assert_exit(2, "not a run folder", lab:tectum("show", "."))
    lab:run("")
    files.write(lab.folder .. "/out/state.json", "")
    assert.equal("interrupted", lab:show().state)
    files.write(lab.folder .. "/out/run.json", (lab:read("out/run.json"):gsub('"version":1', '"version":2')))
    assert_exit(1, "format version 2, and this program reads up to 1", lab:tectum("show", "out"))
  end)

  it("holds no secret of the script, its arguments or the environment", function()
    lab:write([[
      local password = "s3cret-script"
      local url = "rtsp://me:s3cret-axis@camera.example/a"
      local cameras = { "rtsp://camera.example/user=me_password=s3cret_channel=1", "rtsp://me:a/s3cret@camera.example",
        "http://camera.example:81/video.cgi?loginuse=me&loginpas=s3cret1", "http://camera.example/a?u=me&p=s3cret2" }
      local r = T.sweep({ url = { url } }, function(p) return { v = 1, source = p.url } end)
      r:save("a.csv"):save("a.md"):save(T.output("b.csv"))
      r:plot{ kind = "bar", y = "v", by = "url", title = url, file = "a.svg" }
      T.sweep({ k = { 1 } }, function()
        T.expect(arg[3] .. password, 1, "<", 2)
        error(table.concat(arg, " ") .. os.getenv("LAB_TOKEN"))
      end)]])
    local command = [[LAB_TOKEN=s3cret-env PLAIN=s3cret-plain "$0" run script.lua --out out -- ]]
    local words = "https://me:s3cret@url@lab.example/?api_key=s3cret-query --password s3cret-word token=s3cret-pair"
    assert_exit(1, "https://%*%*%*@lab.example", lab:shell(command .. words))
    assert.equal("", (lab:shell("grep -r s3cret out")))
    assert.matches("camera.example:81/video.cgi?loginuse=me&loginpas=***", lab:read("out/script.lua"), 1, true)
    assert_exit(2, "give these again in full", lab:tectum("run", "--resume", "out"))
  end)

  it("keeps a script from saving over its records", function()
    for _, name in ipairs({ "log.jsonl", "./rows-2.jsonl" }) do
      assert_exit(2, "keeps its own", lab:run("T.output(arg[1])", "--", name))
    end
  end)

  it("does not take a filter for a password", function()
    lab:run(
      [[local low_pass = "gaussian" T.sweep({ f = { low_pass } }, function() return { v = 1 } end):save("a.csv")]]
    )
    assert.equal("f,v\ngaussian,1\n", lab:read("out/files/a.csv"))
  end)

  describe("with expectations", function()
    it("gives enough digits to see why one failed", function()
      assert_exit(1, "expected 2.00001 <= 2\n", lab:run([[T.expect("a", 2.00001, "<=", 2)]]))
    end)

    it("passes when all hold, and keeps a list whole", function()
      local script = [[T.expect("a", { 9, 1, 2 }, "<=", 2) T.expect("b", 1, ">", 0.5)]]
      assert_exit(0, "pass  a: 2 <= 2 %(the median of 3%)\npass  b: 1 > 0.5", lab:run(script))
      local expected = { name = "a", value = 2, values = { 9, 1, 2 }, operator = "<=", limit = 2, passed = true }
      assert.same(expected, lab:show().expectations[1])
    end)

    it("fails on a miss, nil, NaN, a gap or no rows, and goes on", function()
      local script = [[
        local none = T.sweep({ k = { 1 } }, function() return { v = 1 } end):where{ v = 2 }
        for _, value in ipairs({ 3, 0 / 0, {}, { 1, 0 / 0, 1 }, { 1, nil, 1 }, none:trials("v") }) do
          T.expect("e", value, "~=", 3)
        end
        T.expect("e", none:mean("v"), "<", 2)
        T.expect("e", 1, "<", nil)
        os.exit(0)]]
      assert_exit(1, "8 of 8 expectations failed", lab:run(script))
      assert.equal("failed", lab:show().state)
    end)

    it("fails on a miss inside a trial", function()
      local script = [[T.sweep({ k = { 1, 2 } }, function(p) T.expect("small", p.k, "<", 2) return {} end)]]
      assert_exit(1, "1 of 2 expectations failed", lab:run(script))
      assert.equal("small (k=2)", lab:show().expectations[2].name)
    end)

    it("is not a pass with an empty axis", function()
      assert_exit(3, "axis seed is empty", lab:run("T.sweep({ seed = {} }, print)"))
    end)

    it("refuses a slip, and raises on a miss where no run would record it", function()
      assert_exit(2, "comparison must be one of", lab:run("T.expect('a', 1, '=', 1)"))
      assert_exit(2, "needs a number", lab:run("T.expect('a', '1', '<', 2)"))
      assert.error_matches(function()
        require("tectum").expect("a", 3, "<", 2)
      end, "FAIL  a: expected 3 < 2")
    end)
  end)

  it("prints a command that a shell takes as text", function()
    local labels = { "$(x)", 'a,\'"b"', "<b>x</b> 50%_x" }
    lab:run("print(table.concat(arg, '|'))", "--", labels[1], labels[2], labels[3])
    local command = lab:tectum("show", "out"):match("again.-: tectum ([^\n]*)")
    assert.equal(table.concat(labels, "|") .. "\n", (lab:shell('"$0" ' .. command)))
    assert.not_matches("<b>x", lab:read("out/report.html"))
  end)
end)
