local base = require("tectum.core.base")
local files = require("spec.support.files")
local program = require("spec.support.program")
local runs = require("spec.support.runs")
local uv = require("luv")

local assert_exit = runs.assert_exit

--- Two sweeps, the second of which depends on the first.
local STUDY = [[
  local first = T.sweep({ learner = { "geometric", { "rodemann", alpha = 0.5 } }, seed = { 1, 2 } }, function(p)
    local schedule = { { saccades = 1, prism = "flip_y" } }
    return T.gaze{ camera = SMALL, head = "sim", learner = p.learner, seed = p.seed, schedule = schedule }
      :run{ saccades = 2 }
  end)
  local offset = first:mean("x") + #first.changes + T.random()
  local second = T.sweep({ k = T.range(10), on = { true, false }, label = { "a,\"b\"\n" } }, function(p)
    uv.sleep(tonumber(arg[2] or 0))
    return { { v = offset + T.random(), whole = p.k / 1, nan = 0 / 0, box = { x = p.k }, text = "\255é" } }
  end)
  first:save(arg[1] .. "1.csv")
  second:save(arg[1] .. "2.csv")]]

local function is_alive(pid)
  local stat = io.open("/proc/" .. pid .. "/stat")
  local text = stat and stat:read("*a")
  return stat ~= nil and stat:close() and text ~= nil and not text:find("%) Z")
end

describe("the trials of a run", function()
  local lab = runs.scratch(before_each, after_each)

  describe("save the same bytes", function()
    local expected
    before_each(function()
      lab:write(STUDY)
      if not expected then -- In turn, under the stock interpreter.
        local interpreter = rawget(_G, "jit") and "luajit" or "lua5.4"
        files.output({ interpreter, lab.folder .. "/script.lua", lab.folder .. "/stock" })
        expected = lab:read("stock1.csv") .. lab:read("stock2.csv")
      end
    end)

    local function assert_same_bytes(output, status)
      assert.equal(0, status, output)
      assert.equal(expected, lab:read("a1.csv") .. lab:read("a2.csv"))
    end

    for _, jobs in ipairs({ "1", "2" }) do
      it("with -j " .. jobs, function()
        assert_same_bytes(lab:tectum("run", "script.lua", "-j", jobs, "--", "a"))
      end)
    end

    it("under the other Lua", function()
      assert_same_bytes(files.run({ "env", "-C", lab.folder, program.other, "run", "script.lua", "--", "a" }))
    end)

    it("as two shards that start together", function()
      local shard = [["$0" run script.lua --out out --shard %d/2 -- a]]
      assert_exit(
        0,
        "2 of 2 trials.*2 of 2 trials",
        lab:shell(shard:format(1) .. " & " .. shard:format(2) .. " && wait $!")
      )
      local run = lab:show()
      assert.same({ "interrupted", 1, 4, false }, { run.state, #run.sweeps, run.sweeps[1].finished, lab:has("a1.csv") })
      assert_same_bytes(lab:tectum("run", "script.lua", "--resume", "out", "--", "a"))
    end)

    it("killed and resumed at random moments", function()
      local random = base.generator(os.time())
      lab:shell([["$0" run script.lua --out out -- a 20 & until test -e out/run.json; do sleep 0.01; done; kill -9 $!]])
      for round = 1, 5 do
        lab:shell(([[timeout -s KILL %.3f "$0" run --resume out]]):format(random(0.01, 0.12 * round)))
        assert.not_equal("running", lab:show().state)
      end
      assert_same_bytes(lab:tectum("run", "--resume", "out"))
    end)

    it("in a locale with a decimal comma", function()
      files.write(
        lab.folder .. "/comma",
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
      )
      lab:shell("localedef -c -i ./comma ./xx_XX")
      lab:write([[assert(os.setlocale("xx_XX", "numeric"))]] .. STUDY)
      assert_same_bytes(lab:shell([[LOCPATH="$PWD" "$0" run script.lua -- a]]))
    end)
  end)

  it("go on past an error, and resume from another directory with only the missing ones", function()
    local script = [[
      T.sweep({ k = T.range(6) }, function(p)
        mark("ran", p.k)
        if p.k == 3 and once("raised") then error("no luck") end
        if p.k == 5 and once("killed") then kill("sigkill") end
        return { v = p.k * 10 }
      end):save("v.csv")]]
    assert_exit(137, "trial 3 %(k=3%) failed: script.lua:3: no luck", lab:run(script, "-j", "1"))
    local run = lab:show()
    assert.same({ "interrupted", 3, { k = 3 } }, { run.state, run.sweeps[1].finished, run.sweeps[1].failed[1].axes })
    assert_exit(0, "", program.run(lab.top, "run", "my lab/script.lua", "--resume", "my lab/out", "-j", "1"))
    assert.equal("1 2 3 4 5 3 5 6 ", (lab:read("ran"):gsub("\n", " ")))
    assert.equal("k,v 1,10 2,20 3,30 4,40 5,50 6,60 ", (lab:read("v.csv"):gsub("%s+", " ")))
    assert.same({ "passed", {} }, { lab:show().state, lab:show().sweeps[1].failed })
  end)

  it("go on past a crash, an exit and a time limit, and then stop the script", function()
    local script = [[
      T.sweep({ k = T.range(5) }, function(p)
        if p.k == 1 then kill("sigkill", uv.os_getpid()) end
        if p.k == 2 then os.exit(0) end
        while p.k == 3 do uv.sleep(5) end
        return { v = 1 }
      end, { timeout = 0.5 })
      mark("after", "")]]
    assert_exit(
      1,
      "SIGKILL.*exited with status 0.*time limit of 0.5 s.*3 of 5 trials failed",
      lab:run(script, "-j", "1")
    )
    assert.same({ "failed", 2, false }, { lab:show().state, lab:show().sweeps[1].finished, lab:has("after") })
    assert.matches("time limit", lab:read("out/report.html"))
  end)

  for signal, status in pairs({ sigint = 3, sigkill = 137 }) do
    it("leave no worker behind after " .. signal, function()
      local script = [[
        T.sweep({ k = T.range(4) }, function(p)
          mark("pid" .. p.k, ("%d"):format(uv.os_getpid()))
          while p.k == 1 or not uv.fs_stat("pid1") do uv.sleep(5) end
          kill(arg[1])
        end)]]
      assert_exit(status, "", lab:run(script, "-j", "2", "--", signal))
      for _, pid in ipairs({ tonumber(lab:read("pid1")), tonumber(lab:read("pid2")) }) do
        for _ = 1, 200 do
          uv.sleep(is_alive(pid) and 10 or 0)
        end
        assert.is_false(is_alive(pid))
      end
    end)
  end

  local MANY = [[
    print(#T.sweep({ k = T.range(20) }, function(p)
      mark("ran", p.k)
      return { text = ("x"):rep(20000) }
    end).rows)]]

  it("are whole or missing after a write is cut short", function()
    lab:write(MANY)
    assert_exit(1, "3 of 20 trials failed", lab:shell([[ulimit -f 100; "$0" run script.lua --out out -j 1]]))
    assert.equal(17, lab:show().sweeps[1].finished) -- Five fit in each worker's 100 KiB.
    assert_exit(0, "20 of 20.*\n20\n", lab:tectum("run", "--resume", "out"))
  end)

  it("are whole or missing after a power cut leaves a hole", function()
    lab:run(MANY, "-j", "1")
    local journal = lab:read("out/sweep-1/trials-1.jsonl")
    local damaged = journal:sub(1, -30001) .. ("\0"):rep(4096) .. journal:sub(-30000 + 4096, -100)
    files.write(lab.folder .. "/out/sweep-1/trials-1.jsonl", damaged)
    assert_exit(0, "\n20\n", lab:tectum("run", "--resume", "out", "-j", "1"))
    assert.matches("\n18\n19\n20\n19\n20\n$", lab:read("ran"))
  end)

  it("are not resumed with an edited script or module, or other arguments; a changed input is noted", function()
    files.write(lab.folder .. "/helper.lua", "return 1")
    local script = [[require("helper") T.map("m.npy")]]
    require("tectum").map(1, 1):save(lab.folder .. "/m.npy")
    lab:run(script, "--", "a")
    require("tectum").map(2, 1):save(lab.folder .. "/m.npy")
    assert_exit(0, "m.npy has changed", lab:tectum("run", "--resume", "out"))
    assert_exit(
      2,
      "began as `tectum run script.lua %-%- a`",
      lab:tectum("run", "script.lua", "--resume", "out", "--", "b")
    )
    files.write(lab.folder .. "/helper.lua", "return 2")
    assert_exit(2, "helper.lua has been edited", lab:tectum("run", "--resume", "out"))
    lab:write(script .. " ")
    assert_exit(2, "script.lua has been edited", lab:tectum("run", "--resume", "out"))
  end)

  it("point out a rig that has changed", function()
    files.write(lab.folder .. "/rigs.lua", "return { a = { head = 'sim' } }")
    lab:run("", "--rig", "a")
    assert_exit(0, "^$", lab:tectum("run", "--resume", "out"))
    files.write(lab.folder .. "/rigs.lua", "return { a = { head = { 'sim', speed = 30 } } }")
    assert_exit(0, "rig 'a' has changed", lab:tectum("run", "--resume", "out"))
  end)

  it("use a module as it was when the run began", function()
    files.write(lab.folder .. "/helper.lua", "local v = 1")
    local script = [[
      if once("edited") then mark("helper.lua", "return 2") end
      print(T.sweep({ k = { 1 } }, function() return { v = require("helper") } end).rows[1].v)]]
    assert_exit(0, "\ntrue\n", lab:run(script))
  end)

  it("see what the script drew from math.random", function()
    local script = [[
      local drawn = math.random()
      assert(T.sweep({ k = { 1 } }, function() return { v = drawn } end):mean("v") == drawn)]]
    assert_exit(0, "", lab:run(script))
  end)

  it("are counted if they give no rows", function()
    lab:run("T.sweep({ k = T.range(3) }, function(p) return { v = p.k ~= 2 or nil } end)")
    assert.matches("^1 of 3 trials gave no rows.* k=2", lab:show().notes[1])
  end)

  it("print what comes before the sweep once, and share long-lived workers", function()
    local script = [[
      io.stderr:write("warning\n") print("before") mark("started", "")
      T.sweep({ k = T.range(200) }, function(p) return { v = p.k == 7 and print("within") or 1 } end)
      print("after")]]
    local output = lab:run(script, "-j", "2")
    assert.matches("^warning\nbefore\nwithin\nsweep 1: [^\n]*\nafter\nReport[^\n]*\n$", output)
    assert.equal(3, #lab:read("started"))
    assert.not_matches("[\r\27]", output)
  end)

  it("show a bar with the time left on a terminal", function()
    lab:write("T.sweep({ k = T.range(4) }, function() uv.sleep(150) return {} end)")
    local output = lab:shell([[TERM=xterm script -qec "'$0' run script.lua -j 1" /dev/null </dev/null]])
    assert.matches("sweep 1 %[#+%-*%] %d of 4 trials, [%d.]+ s left", output)
  end)

  it("leave the bar to a long gaze where there is no sweep", function()
    lab:write([[T.gaze{ camera = SMALL, head = "sim" }:on("frame", function() uv.sleep(800) end):run{ frames = 3 }]])
    local output = lab:shell([[TERM=xterm script -qec "'$0' run script.lua" /dev/null </dev/null]])
    assert.matches("gaze %[#+%-*%] %d of 3 frames, [%d.]+ s left.*\27%[J$", output)
  end)

  it("refuse a script that takes another path in a worker", function()
    assert_exit(2, "has other axes", lab:run("T.sweep({ k = { uv.os_getpid() } }, print)"))
    assert_exit(2, "must take the same path", lab:run("if once('a') then T.sweep({ k = { 1 } }, print) end"))
  end)

  it("see what the script read from its input", function()
    lab:write("local word = io.read('*a') print(T.sweep({ k = { 1 } }, function() return { w = word } end).rows[1].w)")
    assert_exit(0, "\nhello\n", lab:shell([[echo hello | "$0" run script.lua]]))
  end)

  it("record into their own folders", function()
    local script = [[
      T.sweep({ seed = { 1, 2 } }, function()
        return T.gaze{ camera = SMALL, record = { video = "../seen.mp4" } }:run{ frames = 2 }
      end)]]
    assert_exit(0, "", lab:run(script))
    assert.same({ path = "sweep-1/trial-2/_/seen.mp4", kind = "video" }, lab:show().files[2])
    assert.is_true(lab:has("out/sweep-1/trial-1/_/seen.mp4"))
  end)

  it("take turns on real hardware", function()
    local script = [[
      local function real() return T.camera{ read = print } end
      local shared = arg[1] and real()
      T.sweep({ k = T.range(4) }, function()
        local _ = shared or real()
        mark("log", "in") uv.sleep(40) mark("log", "out")
        return {}
      end)]]
    assert_exit(0, "", lab:run(script, "-j", "4"))
    assert_exit(0, "in turn", lab:run(script, "-j", "4", "--", "opened before the sweep"))
    assert.equal(("in\nout\n"):rep(8), lab:read("log"))
  end)

  describe("with --set", function()
    local script = [[
      mark("moved", "")
      local results = T.sweep({ seed = T.range(3), mood = { "calm", "wild" } }, function(p)
        local g = T.gaze{ camera = SMALL, seed = p.seed * 10 }
        return { text = p.mood .. g:get("seed") .. "/" .. g:get("hold") }
      end)
      T.gaze{ camera = SMALL }
      for _, row in ipairs(results.rows) do mark("rows", row.text) end]]

    it("are narrowed, and take settings that only they use", function()
      assert_exit(0, "", lab:run(script, "--set", "seed={3,9}", "--set", "mood=wild", "--set", "hold=0.25"))
      assert.equal("wild30/0.25\nwild90/0.25\n", lab:read("rows"))
      local in_trial = "T.sweep({ k = { 1 } }, function() T.attention() return {} end)"
      assert_exit(0, "", lab:run(in_trial, "--set", "hold=0.25"))
      assert_exit(0, "", lab:tectum("run", "--resume", "out"))
      assert_exit(2, "had no effect", lab:run(in_trial, "--set", "prism=flip_y"))
    end)

    it("refuse a slip before the script starts", function()
      assert_exit(2, "did you mean 'mood'", lab:run(script, "--set", "mod=wild"))
      assert.is_false(lab:has("moved") or lab:has("out"))
      assert_exit(2, "did you mean 'wild'", lab:run(script, "--set", "mood=wlid"))
    end)
  end)

  it("give a slip in the script, a rig or a schedule's last entry the status of a usage error", function()
    local script = "T.sweep({ k = { 1, 2 } }, function() return T.gaze(%s):run{ frames = 1 } end)"
    assert_exit(2, "did you mean 'seed'", lab:run(script:format("{ sed = 1 }")))
    local schedule = "{ schedule = { { frames = 0, learn = false }, { frames = 99, prsim = false } } }"
    assert_exit(2, "did you mean 'prism'", lab:run(script:format(schedule)))
    files.write(lab.folder .. "/rigs.lua", "return { a = { camera = { 'sim', nosie = 1 } } }")
    assert_exit(2, "did you mean 'noise'", lab:run(script:format(""), "--rig", "a"))
  end)

  it("refuse a schedule with a gap or a mistyped time", function()
    local script = [[T.gaze{ camera = SMALL, head = "sim", schedule = { %s, { frames = 1, prism = false } } }]]
    assert_exit(2, "entry 1 must be a table", lab:run(script:format("nil")))
    assert_exit(2, "did you mean 'saccades'", lab:run(script:format("{ saccade = 1, prism = false }")))
  end)

  it("fail a shard in which an expectation failed", function()
    local script = [[T.expect("early", 2, "<", 1) T.sweep({ seed = { 1, 2 } }, function() return { { x = 1 } } end)]]
    assert_exit(1, "early", lab:run(script, "--shard", "1/2"))
    assert.equal("interrupted", lab:show().state)
  end)

  it("refuse bad options", function()
    assert_exit(2, "from 1 to", lab:run("", "-j", "0"))
    assert_exit(2, "I from 1 to N", lab:run("", "--shard", "0/2"))
    assert_exit(2, "needs %-%-out", lab:tectum("run", "script.lua", "--shard", "1/2"))
    assert_exit(2, "not a run folder", lab:tectum("run", "--resume", "."))
    assert_exit(2, "name a script", lab:tectum("run"))
  end)
end)
