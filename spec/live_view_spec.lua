local T = require("tectum")
local files = require("spec.support.files")
local runs = require("spec.support.runs")
local uv = require("luv")
local viewed = require("spec.support.viewed")

--- A clean head that aims true from the start. Its 120 frames a second keep the waits short.
local function gaze(more)
  return ([[until_told(T.gaze{ camera = { "sim", width = 160, height = 120, fov = 50, fps = 120 }, head = "sim",
    faults = false, learner = { "calibrated", fov = 50 }, %s })]]):format(more)
end

describe("the live view", function()
  local run
  after_each(function()
    if run then
      run:finish()
    end
    run = nil
  end)
  local scratch = runs.scratch(before_each, after_each)

  it("answers only with the token, on a loopback name, to its own page", function()
    run = viewed.start(scratch, gaze("policy = false"))
    run:await()
    local root = "http://127.0.0.1:" .. run.port .. "/"
    local wrong = run.token:sub(1, -2) .. (run.token:sub(-1) == "0" and "1" or "0")
    for _, name in ipairs({ "", "main.js", "frame" }) do
      assert.equal(200, (viewed.request(run.url .. name)))
      for _, start in ipairs({ root, root .. wrong .. "/", root .. run.token:sub(1, -2) .. "/" }) do
        assert.equal(403, (viewed.request(start .. name)))
      end
    end
    assert.equal(403, (viewed.request(root .. "command", "-d", '{"command":"stop"}')))
    for _, header in ipairs({
      "Host: lab.example",
      "Host: localhost.example:" .. run.port,
      "Host: 127.0.0.1:80@lab.example",
      "Host:",
      "Origin: http://lab.example",
      "Origin: http://127.0.0.1:1",
      "Origin: null",
    }) do
      assert.equal(403, (viewed.request(run.url .. "frame", "-H", header)), header)
      assert.equal(403, (run:command({ command = "stop" }, "-H", header)), header)
    end
    assert.is_false(run:after_frames(2).stopped)
    assert.equal(
      204,
      (run:command({ command = "stop" }, "-H", "Host: localhost:9", "-H", "Origin: http://localhost:9"))
    )
    assert.equal(404, (viewed.request(run.url .. "../script.lua")))
    assert.equal(404, (viewed.request(run.url .. "command")))

    local _, page = viewed.request(run.url, "-i")
    assert.matches("Referrer-Policy: no-referrer", page, 1, true)
    assert.matches("Content-Security-Policy: default-src 'none'", page, 1, true)
    local listening = (" 0100007F:%04X 00000000:0000 0A "):format(tonumber(run.port))
    assert.matches(listening, files.read("/proc/net/tcp"), 1, true)
    runs.assert_exit(1, "cannot listen on port " .. run.port, scratch:tectum("demo", "--view-port", run.port))
    runs.assert_exit(2, "the port must be.*'http'", scratch:tectum("demo", "--view-port", "http"))
    run:finish()
    assert.equal(32, #run.token)
    assert.equal(1, select(2, files.run({ "grep", "-r", run.token, scratch.folder })))
  end)

  it("refuses all but its commands, with checked values, and runs on", function()
    run = viewed.start(scratch, gaze("policy = false"))
    local picture = tonumber(run:await().number)
    for _, case in ipairs({
      { "os.exit(7)", "cannot read the command" },
      { "[]", "unknown command" },
      { { command = "run", code = "os.exit(7)" }, "unknown command 'run'" },
      { { command = "stop", code = "os.exit(7)" }, "unknown setting 'code'" },
      { { command = "set", name = "target", value = "script.lua" }, "unknown setting 'target'" },
      { { command = "set", name = "topdown", value = 2 }, "from 0 to 1, not 2" },
      { { command = "set", name = "weights.color", value = "1" }, "must be a number" },
      { { command = "set", name = "learn", value = 0 }, "true or false" },
      { { command = "look", picture = picture, x = 160, y = 0 }, "outside the 160x120 image" },
      { '{"command":"look","picture":1,"x":1e999,"y":0}', "x must be a number" },
      { { command = "look", picture = 1e6, x = 1, y = 1 }, "no longer kept" },
      { { command = "target", picture = picture, x = 1, y = 1, width = 0, height = 9 }, "width must be" },
    }) do
      local status, reason = run:command(case[1])
      assert.equal(400, status, case[2])
      assert.matches(case[2], reason, 1, true)
    end
    assert.equal(413, (run:command(('{"command":"stop"%s}'):format((" "):rep(5000)))))
    assert.same({}, run:rows())
    assert.equal(1, select(2, files.run({ "grep", "-r", '"change"', scratch.folder .. "/out" })))
  end)

  it("shows the camera and every map, and makes and logs changes", function()
    run = viewed.start(scratch, gaze("policy = false"))
    local parts = run:await(function(state)
      return #state.maps == 8
    end)
    local image = T.image(files.write(scratch.folder .. "/camera.jpg", parts.camera))
    local truth = T.camera({ "sim", width = 160, height = 120, fov = 50, faults = false }):read().image
    assert.near(0, (image:plane("r") - truth:plane("r")):abs():mean(), 0.03)
    for _, command in ipairs({
      { command = "target", picture = run.number, x = 100, y = 30, width = 24, height = 30 },
      { command = "set", name = "topdown", value = 0.25 },
      { command = "set", name = "weights.color", value = 3 },
      { command = "set", name = "learn", value = false },
    }) do
      assert.equal(204, (run:command(command)))
    end
    local state = run:after_frames(2)
    assert.same({ 0.25, false, "color", 3 }, { state.topdown, state.learn, state.maps[5].name, state.maps[5].weight })
    assert.near(100, state.target.box.x, 3)
    assert.near(30, state.target.box.y, 3)
    run:command({ command = "forget" })
    assert.is_false(run:after_frames(2).target)
    run:finish()
    local keys = {}
    for position, change in ipairs(run:changes()) do
      keys[position] = change.key
    end
    assert.same({ "target", "topdown", "weights.color", "learn", "target" }, keys)
  end)

  it("stops the head until it is resumed, and meanwhile looks where a picture was clicked", function()
    run = viewed.start(scratch, gaze("policy = function(g) g:look{ pan = #g.rows % 2 * 6, tilt = 0 } end"))
    run:await(function(state)
      return state.done.saccades > 0
    end)
    run:command({ command = "stop" })
    local stopped = run:await(function(state)
      return state.stopped and state.attends
    end).state
    local picture, done = run.number, stopped.done.saccades
    run:command({ command = "pin", picture = picture })
    local later = run:after_frames(40)
    assert.same({ stopped.pose, done }, { later.pose, later.done.saccades })
    for count, x in ipairs({ 120, 60 }) do -- The second is on a picture from before the first turn.
      assert.equal(204, (run:command({ command = "look", picture = picture, x = x, y = 59.5 })))
      local state = run:await(function(state)
        return state.done.saccades == done + count
      end).state
      local turn = math.deg(math.atan((x - 79.5) / 80 * math.tan(math.rad(25))))
      assert.near(stopped.pose.pan + turn, state.pose.pan, 0.3)
    end
    run:command({ command = "resume" })
    run:await(function(state)
      return state.done.saccades > done + 2
    end)
    local rows = run:rows()
    assert.same({ nil, true, "click" }, { rows[1].touched, rows[#rows].touched, rows[done + 1].channel })
    local changes = run:changes()
    assert.same(
      { "stopped", true, "look", 120 },
      { changes[1].key, changes[1].value, changes[2].key, changes[2].value.x }
    )
  end)

  it("takes real time and leaves the rows as they were, with one viewer watching and one stalled", function()
    local source = [[
      local g = T.gaze{ camera = SMALL, head = "sim", target = "#c8641e" }
      g:wait("frame")
      repeat require("tectum.services").poll() uv.sleep(5) until uv.fs_stat("told")
      local start = T.clock()
      g:run{ seconds = 1.5 }:save("rows.jsonl")
      print("took " .. T.clock() - start)]]
    local told = files.write(scratch.folder .. "/told", "")
    scratch:run(source)
    local unwatched = scratch:read("rows.jsonl")
    files.remove(told)
    files.remove(scratch.folder .. "/out")
    run = viewed.start(scratch, source)
    local stalled = uv.new_tcp()
    stalled:connect("127.0.0.1", tonumber(run.port), function()
      stalled:try_write(("GET /%s/frame HTTP/1.1\r\nHost: localhost\r\n\r\n"):format(run.token):rep(500))
    end)
    uv.run("once")
    run:await()
    files.write(told, "")
    while viewed.request(run.url) == 200 do
      run:snapshot()
    end
    stalled:close()
    uv.run("nowait")
    assert.is_true(#unwatched > 0)
    assert.is_true(tonumber(run:finish():match("took (%S+)")) > 1.4)
    assert.equal(unwatched, scratch:read("rows.jsonl"))
  end)

  it("runs an idle loop just long enough for a click", function()
    run = viewed.start(
      scratch,
      [[
      local g = T.gaze{ camera = SMALL, head = "sim" }
      g:wait("frame")
      repeat require("tectum.services").poll() uv.sleep(5) until uv.fs_stat("told")]]
    )
    assert.equal(1, run:await().state.done.frames)
    assert.equal(204, (run:command({ command = "look", picture = run.number, x = 70, y = 30 })))
    local state = run:await(function(state)
      return state.idle and state.done.saccades > 0
    end).state
    assert.same({ 1, state.done }, { state.done.saccades, run:await().state.done })
  end)

  it("forgets a click that is still waiting when the gaze is stopped", function()
    run = viewed.start(
      scratch,
      [[
      local g, services = T.gaze{ camera = SMALL, head = "sim", policy = false }, require("tectum.services")
      services.add{ poll = function() if g.history.changes[1] and once("stopped") then g:stop() end end }
      g:run{ seconds = 300 }
      uv.sleep(300)
      services.poll()
      g:run{ seconds = 0.5 }
      print("moved: " .. tostring(g.last_saccade ~= nil))]]
    )
    run:await()
    assert.equal(204, (run:command({ command = "look", picture = run.number, x = 70, y = 30 })))
    assert.matches("moved: false", run:finish())
  end)

  it("marks the trials that it changes or holds as touched", function()
    run = viewed.start(
      scratch,
      [[
      T.sweep({ k = { 1, 2, 3, 4, 5 } }, function(p)
        local g = T.gaze{ camera = SMALL, head = "sim", topdown = p.k / 8 }
        repeat g:wait("frame") until p.k % 2 == 1 or g.history.changes[1]
        return { v = 1 }
      end):save("rows.csv")]]
    )
    for turn, command in ipairs({ { command = "set", name = "learn", value = false }, { command = "stop" } }) do
      run:await(function(state)
        return state.topdown == 2 * turn / 8
      end)
      assert.equal(204, (run:command(command)))
    end
    run:finish()
    assert.matches("^k,touched,v%s+1,,1%s+2,true,1%s+3,,1%s+4,true,1%s+5,true,1", scratch:read("rows.csv"))
  end)

  it("gives a detached run's address to the terminal, and not to its log", function()
    local output = scratch:run("for _ = 1, 9000 do uv.sleep(10) end", "--view", "--detach")
    local url, token = output:match("Live view: (%S+/(%x+)/)")
    local status = url and viewed.request(url)
    scratch:tectum("stop", "out")
    assert.equal(200, status, output)
    assert.equal(1, select(2, files.run({ "grep", "-r", token, scratch.folder })))
  end)

  it("keeps a sweep's trials in its own process, unless -j asks for workers", function()
    local source = [[
      local rows = T.sweep({ seed = { 1 } }, function() return { { pid = uv.os_getpid() } } end).rows
      print(rows[1].pid == uv.os_getpid() and "at home" or "away")]]
    runs.assert_exit(0, "in turn in this process.*at home", scratch:run(source, "--view"))
    runs.assert_exit(0, "neither show nor stop.*away", scratch:run(source, "--view", "-j", "1"))
  end)
end)
