local T = require("tectum")
local files = require("spec.support.files")
local program = require("spec.support.program")
local stimuli = require("spec.support.stimuli")

describe("the command line", function()
  local folder
  before_each(function()
    folder = files.folder()
  end)
  after_each(function()
    files.remove(folder)
  end)

  local function tectum(...)
    return program.run(folder, ...)
  end

  local function run(source, ...)
    files.write(folder .. "/script.lua", 'local T = require("tectum")\n' .. source)
    return tectum("run", "script.lua", ...)
  end

  local function assert_exit(status, pattern, output, actual)
    assert.matches(pattern, output)
    assert.equal(status, actual)
  end

  describe("run", function()
    it("gives a script its arguments", function()
      assert.same(
        { "script.lua\t-x\ta b\t2\n", 0 },
        { run("print(arg[0], arg[1], arg[2], select('#', ...))", "--", "-x", "a b") }
      )
    end)

    it("tells a failure, a slip and an incomplete run apart", function()
      assert_exit(1, "script.lua:2: oops", run("error('oops')"))
      assert_exit(1, "script.lua:2:", run("local = 1"))
      assert_exit(1, "missing.png", run("T.image('missing.png')"))
      assert_exit(2, "script.lua:2: gaze: unknown setting 'sed'", run("T.gaze{ sed = 1 }"))
      assert_exit(2, "cannot open the script", tectum("run", "missing.lua"))
      assert_exit(2, "unknown command", tectum("dance"))
      assert_exit(
        3,
        "incomplete",
        run("T.gaze{ policy = false, head = 'sim', camera = { 'sim', fps = 1 } }:run{ saccades = 1 }")
      )
    end)

    it("ends as incomplete on SIGINT or SIGTERM, even from a loop that no hook reaches", function()
      local function signalled(name, code)
        return run(("require('luv').kill(require('luv').os_getpid(), '%s') %s"):format(name, code))
      end
      assert_exit(3, "interrupted", signalled("sigint", "T.gaze():run()"))
      assert_exit(3, "interrupted", signalled("sigterm", "T.gaze():run()"))
      local script = "pcall(function() require('luv').kill(require('luv').os_getpid(), 'sigint') T.gaze():run() end)"
      assert_exit(3, "", run(script .. " while true do end"))
    end)

    it("lets --set win over the script, and the script over the rig", function()
      files.write(
        folder .. "/rigs.lua",
        [[return {
        small = { camera = { "sim", width = 64, height = 48, noise = 5 }, head = { "sim", speed = 10 } },
        slow = { like = "small", head = { "sim", speed = 1 } },
      }]]
      )
      local script = [[
        local g = T.gaze{ seed = 2, hold = 1, learner = { "rodemann", alpha = 0.1 } }
        print(g:get("seed"), g:get("hold"), g:get("learner.alpha"),
          g:get("camera.noise"), g:get("head.speed"), g.camera.width)]]
      local output =
        run(script, "--rig", "slow", "--set", "seed=7", "--set", "learner.alpha=0.5", "--set", "camera.noise=0")
      assert.equal("7\t1\t0.5\t0\t1\t64\n", output)
      assert_exit(2, "did you mean 'small'", run(script, "--rig", "smal"))
    end)

    it("refuses a --set that is mistyped, or that nothing used", function()
      local output, status = run("print('moved')", "--set", "prsim=flip_y")
      assert_exit(2, "did you mean 'prism'", output, status)
      assert.not_matches("moved", output)
      assert_exit(2, "did you mean 'alpha'", run("T.gaze{ learner = 'rodemann' }", "--set", "learner.alhpa=1"))
      assert_exit(2, "had no effect", run("", "--set", "seed=1"))
    end)

    it("saves the same bytes under both Luas", function()
      assert.equal(0, select(2, run("T.gaze{ seed = 5 }:run{ saccades = 12 }:save(arg[1])", "--", "this.csv")))
      files.output({ "env", "-C", folder, program.other, "run", "script.lua", "--", "other.csv" })
      assert.equal(files.read(folder .. "/this.csv"), files.read(folder .. "/other.csv"))
    end)
  end)

  describe("saliency", function()
    local dot = stimuli.scene({ stimuli.disc(80, 60, 16) })

    local function peak_of(name)
      return T.image(folder .. "/" .. name):plane("r"):peak()
    end

    it("writes one map as .png or .npy, and black where nothing would fire", function()
      dot:save(folder .. "/dot.png")
      stimuli.scene({}, { noise = 10 }):save(folder .. "/noise.png")
      assert.equal(0, select(2, tectum("saliency", "dot.png", "-o", "map.npy", "--set", "channels={intensity}")))
      assert.equal(0, (T.map(folder .. "/map.npy") - T.saliency(dot, { channels = { "intensity" } })):abs():sum())
      assert.equal(0, select(2, tectum("saliency", "dot.png", "noise.png", "-o", "maps/all")))
      assert.near(80, peak_of("maps/all/dot.png").x, 3)
      assert.equal(1, peak_of("maps/all/dot.png").value)
      assert.same({ 0, 0 }, { T.image(folder .. "/maps/all/noise.png"):plane("r"):range() })
    end)

    it("names a bad picture in a folder, and finishes the rest under names of their own", function()
      for _, name in ipairs({ "A.JPG", "a.png", "café au lait.jpg", "n%d.png", "http:x.png", "cut.jpg" }) do
        dot:save(folder .. "/" .. name)
      end
      files.write(folder .. "/cut.jpg", files.read(folder .. "/cut.jpg"):sub(1, 900))
      files.write(folder .. "/notes.txt", "not a picture")
      assert_exit(1, "cut.jpg.*1 of 6 inputs failed", tectum("saliency", ".", "-o", "out"))
      assert.same(
        { "A.JPG.png", "a.png.png", "café au lait.png", "http:x.png", "n%d.png" },
        files.list(folder .. "/out")
      )
    end)

    it("never writes over an input", function()
      dot:save(folder .. "/dot.png")
      local original = files.read(folder .. "/dot.png")
      assert_exit(2, "is the input", tectum("saliency", "dot.png", "-o", "./dot.png"))
      assert.equal(0, select(2, tectum("saliency", ".", "-o", ".")))
      assert.same({ "dot.png", "dot.png.png" }, files.list(folder))
      assert.equal(original, files.read(folder .. "/dot.png"))
    end)

    it("writes an overlay and a scanpath for a video", function()
      dot:save(folder .. "/dot.png")
      files.ffmpeg("-loop 1 -r 30 -i %s -frames:v 20 -pix_fmt yuv420p %s", folder .. "/dot.png", folder .. "/dot.mp4")
      assert.equal(0, select(2, tectum("saliency", "dot.mp4", "-o", "gaze.mp4")))
      assert.equal(640, T.image(folder .. "/gaze.mp4", { frame = 19 }).width)
      local first = require("tectum.csv").read(folder .. "/gaze-scanpath.csv", { "x", "y" })[1]
      assert.near(80, first.x, 1)
      assert.near(60, first.y, 1)
      assert_exit(2, "is a video", tectum("saliency", "dot.mp4", "-o", "map.png"))
    end)
  end)

  it("demo learns, survives a prism and leaves a video", function()
    local output, status = tectum("demo", "--out", "demo")
    assert.equal(0, status)
    local first, last = output:match("upside down%s+(%S+)[^\n]* (%S+)\n")
    assert.is_true(tonumber(first) > 20 and tonumber(last) < 2)
    for _, name in ipairs({ "gaze.mp4", "learner.json", "saccades.csv", "report.html" }) do
      assert.is_true(files.exists(folder .. "/demo/" .. name), name)
    end
    assert.equal(files.read("scripts/tectum/demo.lua"), files.read(folder .. "/demo/script.lua"))
    assert_exit(2, "not empty", tectum("demo", "--out", "demo"))
  end)

  it("help describes a setting from its declaration", function()
    assert_exit(0, "alpha %(a number from 0 to 1; default 0.8, the paper's; live%)", tectum("help", "learner.alpha"))
    assert_exit(2, "did you mean 'prism'", tectum("help", "prsm"))
    assert_exit(0, "saliency", tectum("--help"))
  end)
end)
