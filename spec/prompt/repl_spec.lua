local emulator = require("spec.support.emulator")
local files = require("spec.support.files")
local program = require("spec.support.program")
local terminal = require("spec.support.terminal")

local SMALL = "camera={sim,width=96,height=64,stereo=false}"
local SPINNING = 'print("spin" .. "ning") '

describe("the prompt on a terminal", function()
  local folder, tty

  local function open(...)
    tty = terminal.open(folder, { program.path, "repl", ... })
    tty:prompt()
  end

  local function interrupt(line)
    tty:type(SPINNING .. line .. "\r"):expect("spinning")
    tty:type("\3"):expect("The head holds")
    tty:prompt()
  end

  local function reopen(...)
    tty:close()
    open(...)
  end

  before_each(function()
    folder = files.folder()
    open("--set", SMALL, "--set", "head=sim")
  end)

  after_each(function()
    tty:close()
    files.remove(folder)
  end)

  it("keeps locals as a script does, and takes a pasted function with blank lines and tabs", function()
    tty:ask("local a = 1")
    assert.equal("1", tty:ask("a"))
    tty:type("\27[200~local function f()\r\r\tlocal b = tostring\t-- c\r\r\treturn b(a + 1)\rend\r\27[201~")
    for _ = 1, 6 do
      tty:prompt()
    end
    tty:ask("a = 5")
    assert.equal("6", tty:ask("f()"))
    tty:ask("local a = 10")
    assert.equal("6\t10\tnil", tty:ask("f(), a, _G.a"))
    assert.equal("", tty:ask("1 +"))
    assert.equal("3", tty:ask("2"))
    assert.equal('{ 1, "é", x = { y = 0.333333 } }', tty:ask('{ 1, "é", x = { y = 1 / 3 } }'))
    assert.equal("{ me = {...} }", tty:ask("local t = {} t.me = t return t"))
  end)

  it("runs a call that moves the head and then raises once, and goes on", function()
    tty:ask("function turn() g:look{ pan = g.head:pose().pan + 10, tilt = 0 } error('boom') end")
    assert.matches("boom", tty:ask("turn()"))
    assert.equal("1", tty:ask("#g.rows"))
    assert.near(10, tonumber(tty:ask("g.head:pose().pan")), 1)
    assert.matches("error: .*near", tty:ask("x = = 1"))
    assert.matches("did you mean 'prism'", tty:ask("g:set{ prsm = false }"))
  end)

  it("returns from any loop at Ctrl-C, with its variables", function()
    tty:ask("local kept = 42")
    interrupt("while true do end")
    interrupt("while true do pcall(function() while true do end end) end")
    interrupt("coroutine.wrap(function() while true do end end)()")
    interrupt("while true do pcall(g.run, g) end")
    interrupt("g:set{ policy = function() while true do end end } g:run()")
    tty:type("if half_typed then\r"):prompt()
    tty:type("more\3"):prompt()
    assert.equal("42", tty:ask("kept"))
    assert.near(5, tonumber(tty:ask("g:look{ pan = 5, tilt = 0 }.pan")), 1)
  end)

  it("holds a real head at Ctrl-C, lets it move again, and exits at a second Ctrl-C if nothing else helps", function()
    local e = emulator.start { protocol = "ptu" }
    finally(function()
      e:close()
    end)
    local axes = "pan = { min = -90, max = 90, speed = 2 }, tilt = { min = -30, max = 30 }"
    local rigs = "return { desk = { camera = { 'sim', width = 96, height = 64 }, head = { 'ptu', device = %q, %s } } }"
    files.write(folder .. "/rigs.lua", rigs:format(e.device, axes))
    reopen("--rig", "desk")
    local function await_motion(is_moving)
      e:await(function(state)
        return state.pan.moving == is_moving
      end)
    end
    for _, is_stuck in ipairs({ false, true }) do
      tty:ask("g.head:move{ pan = 85, tilt = 0 }")
      await_motion(true)
      if is_stuck then -- One C call prints its first match, and never gives up on a second.
        tty:type('string.gsub("bu" .. "sy" .. ("a"):rep(99), ("a*"):rep(30) .. "busy", _G.print)\r'):expect("busy\n")
        tty:type("\3")
      else
        interrupt("while true do end")
      end
      await_motion(false)
      assert.is_true(e:angles().pan < 80)
    end
    require("luv").sleep(500)
    assert.equal(3, tty:type("\3"):finish())
  end)

  it("runs the loop beside the prompt, no faster than real time", function()
    tty:ask("local began = T.clock() g:start()")
    repeat
    until tonumber(tty:ask("g:status().frames")) > 5
    assert.equal("true", tty:ask("g:wait('winner').x >= 0"))
    assert.equal("true", tty:ask("g:wait('saccade').x >= 0"))
    assert.near(-20, tonumber(tty:ask("g:look{ pan = -20, tilt = 0 }.pan")), 1)
    assert.equal("flip_y", tty:ask("g:set{ prism = 'flip_y' }:get('prism')"))
    assert.equal("true", tty:ask("g:status().seconds <= T.clock() - began + 0.1"))
    tty:type("g:on('frame', function() error('in a hand' .. 'ler') end)\r"):expect("in a handler.*has stopped")
    local frames = tty:ask("g:status().frames")
    require("luv").sleep(100)
    assert.equal(frames, tty:ask("g:status().frames"))
  end)

  it("completes names, settings and values, and recalls lines of earlier sessions", function()
    tty:ask("local long_name = { inner_field = 7 }")
    assert.equal("7", tty:ask("long_n\t.inn\t"))
    tty:type("g:st\t"):expect("start +status +steer +stop")
    assert.equal("0", tty:ask("atu\t().frames"))
    assert.equal("flip_y", tty:ask('g:set{ pris\t"flip_y\t }:get("pris\t)'))
    assert.equal("false", tty:ask('g:get("camera.mirr\t)'))
    assert.equal("{ 1, 2 }", tty:ask("T.rang\t(2)"))
    assert.equal(0, tty:type("\4"):finish())
    reopen("--set", SMALL)
    assert.equal("{ 1, 2 }", tty:ask("\27[A"))
  end)

  it("draws images and maps", function()
    local drawing = tty:ask('T.image{ width = 1, height = 1, format = "rgb", data = "\\255\\0\\64" }')
    assert.matches("^\27%[38;2;255;0;64;48;2;255;0;64m▀", drawing)
    tty:ask("m = T.map(200, 100) for x = 100, 199 do for y = 0, 99 do m:set(x, y, 3) end end")
    drawing = tty:ask("m")
    local first_line = drawing:match("[^\n]*")
    assert.matches("\n|1 +|22 +|43 ", drawing) -- The pixels under columns 0, 10 and 20 of 94.
    assert.equal(94, select(2, first_line:gsub("▀", "")))
    assert.matches("^\27%[38;2;0;0;0;.*255;255;255m▀\27%[0m 2$", first_line)
  end)

  it("keeps what was typed as a script that does the same", function()
    tty:ask("local rows = g:run{ saccades = 2 }.rows")
    tty:ask("error('no')")
    local answer = tty:ask("rows[2].x -- the second")
    tty:ask("transcript('again.lua')")
    for path, mode in pairs({ ["again.lua"] = "600", tectum = "700" }) do
      assert.equal(mode, ("%o"):format(require("luv").fs_stat(folder .. "/" .. path).mode % 512))
    end
    assert.matches("new file", tty:ask("transcript('again.lua')"))
    local kept = tty:type("exit\r"):expect("is in %S+%.lua"):match("%S+$")
    for _, script in ipairs({ "again.lua", kept }) do
      local output, status = program.run(folder, "run", script, "--set", SMALL, "--set", "head=sim")
      assert.equal(0, status, output)
      assert.near(tonumber(answer), tonumber(output:match("[^\n]*")), 1e-6)
    end
  end)
end)

describe("without a terminal", function()
  local lab = require("spec.support.runs").scratch(before_each, after_each)

  it("the prompt reads a pipe, and goes on after an error", function()
    files.write(lab.folder .. "/in", "local a = 2\r\nerror('boom')\nfor i = 1, 2 do\n\nprint(a * i) end\nif a then")
    local output, status = files.run({ "sh", "-c", 'exec "$0" < "$1"', program.path, lab.folder .. "/in" })
    assert.equal("error: boom\n2\n4\nerror: the input ended within: if a then\n", output)
    assert.equal(0, status)
  end)

  it("Ctrl-C drops the lines that are waiting in a pipe", function()
    local signal = "local uv = require('luv') uv.kill(uv.os_getpid(), 'sigint') while true do end"
    files.write(lab.folder .. "/in", signal .. "\n" .. ("print('moved')\n"):rep(1000))
    local output, status = files.run({ "sh", "-c", 'exec "$0" < "$1"', program.path, lab.folder .. "/in" })
    assert.equal("\nInterrupted. The head holds.\n", output)
    assert.equal(3, status)
  end)

  it("a script's started gaze runs its policy in real time while the script waits", function()
    local output, status = lab:run([[
      local g, began = T.gaze{ camera = { "sim", width = 96, height = 64 }, head = "sim" }:start(), T.clock()
      local row = g:wait("saccade")
      print(row.n, T.clock() - began >= g:status().seconds - 0.1)
      T.gaze{ camera = { "sim", width = 96, height = 64 } }:start()]])
    assert.matches("1\ttrue", output)
    assert.matches("ended right after g:start", output)
    assert.equal(0, status)
  end)
end)
