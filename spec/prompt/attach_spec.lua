local files = require("spec.support.files")
local folders = require("tectum.runs.folder")
local program = require("spec.support.program")
local terminal = require("spec.support.terminal")
local uv = require("luv")

local GAZE = "T.gaze{ camera = { 'sim', width = 96, height = 64, realtime = true }, head = 'sim' }:run{ seconds = 120 }"

describe("a detached run", function()
  local folder, tty

  local function tectum(...)
    return files.run({ "env", "-C", folder, "-u", "LUA_CPATH", "TMPDIR=" .. folder, program.path, ... })
  end

  local function detach(source, out)
    files.write(folder .. "/script.lua", 'local T = require("tectum") ' .. source)
    return tectum("run", "--detach", "script.lua", "--out", out or "out")
  end

  local function attach(...)
    if tty then
      tty:close()
    end
    tty = terminal.open(folder, { program.path, "attach", ... })
    return tty:prompt()
  end

  local function state(out)
    return folders.state(folder .. "/" .. (out or "out")).state
  end

  before_each(function()
    folder, tty = files.folder(), nil
  end)

  after_each(function()
    if tty then
      tty:close()
    end
    tectum("stop", "out")
    tectum("stop", "other")
    files.remove(folder)
  end)

  it("shows its status and settings, and runs nothing, without --write", function()
    detach(GAZE)
    assert.matches('policy = "salient".*frames = %d', attach())
    assert.matches("only reads", tty:ask("g:set{ prism = 'flip_y' }"))
    assert.matches("^error: this prompt only reads", tty:ask("g:stop()"))
    assert.equal("false", tty:ask("pris\t"))
    assert.equal(0, tty:type("\4"):finish())
    assert.equal("running", state())
    assert.not_matches("ouched", files.read(folder .. "/out/log.jsonl"))
    local sockets = ("%s/tectum-%d"):format(folder, uv.getuid())
    assert.equal("700", ("%o"):format(uv.fs_stat(sockets).mode % 512))
    assert.equal(0, select(2, tectum("stop")))
    assert.equal("interrupted", state())
    assert.same({}, files.list(sockets))
  end)

  it("logs what --write does, and outlives errors, Ctrl-C and a lost terminal", function()
    detach(GAZE)
    attach("--write")
    tty:ask("g:set{ prism = 'flip_y' }")
    assert.equal("true", tty:ask("g:look{ pan = 5, tilt = 0 }.touched"))
    assert.matches("boom", tty:ask("error('boom')"))
    for _, line in ipairs({ "while true do end", "g:wait(100)" }) do
      tty:type("print('spin' .. 'ning') " .. line .. "\r"):expect("spinning")
      tty:type("\3"):expect("The run goes on")
      tty:prompt()
    end
    tty:type("print('spin' .. 'ning') while true do end\r"):expect("spinning")
    attach("--write", "out")
    assert.equal("flip_y", tty:ask("g:get('prism')"))
    assert.equal(0, tty:type("os.exit()\r"):finish())
    assert.equal("running", state())
    local log = files.read(folder .. "/out/log.jsonl")
    assert.matches("attached prompt: g:set{ prism", log)
    assert.matches('"change":[^\n]*"flip_y"', log)
  end)

  it("marks only the trial that was touched", function()
    detach(
      ("T.sweep({ k = { 1, 2 } }, function(p) if p.k == 2 then %s end return { v = 1 } end):save('rows.csv')"):format(
        GAZE
      )
    )
    attach("--write")
    tty:type("g:stop()\r"):finish()
    tty:await("end of the run", function()
      return state() == "passed"
    end)
    assert.matches("^k,touched,v%s+1,,1%s+2,true,1", files.read(folder .. "/rows.csv"))
  end)

  it("must be named when several are going", function()
    assert.matches("no run is going", (tectum("attach")))
    detach(GAZE)
    detach(GAZE, "other")
    local output, status = tectum("stop")
    assert.matches("several runs.*other.*out", output)
    assert.equal(2, status)
    tectum("stop", "other")
    assert.same({ "running", "interrupted" }, { state(), state("other") })
  end)

  it("is refused at once for a slip in the script, or a folder in use", function()
    assert.equal(1, select(2, detach("x = = 1")))
    assert.is_false(files.exists(folder .. "/out"))
    local output, status = detach(GAZE, ".")
    assert.matches("not empty", output)
    assert.equal(2, status)
  end)
end)
