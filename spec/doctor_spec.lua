local T = require("tectum")
local emulator = require("spec.support.emulator")
local files = require("spec.support.files")
local program = require("spec.support.program")
local unpack = require("tectum.tables").unpack

describe("tectum doctor", function()
  local folder, emulated
  before_each(function()
    folder, emulated = files.folder(), nil
  end)
  after_each(function()
    files.remove(folder)
    if emulated then
      emulated:close()
    end
  end)

  local function tectum(rig, ...)
    files.write(folder .. "/rigs.lua", "return { desk = " .. rig .. " }")
    local words = { "env", "-C", folder, unpack(emulator.environment) }
    for _, word in ipairs { program.path, ... } do
      words[#words + 1] = word
    end
    return files.run(words)
  end

  local function assert_found(pattern, rig)
    local output, status = tectum(rig, "doctor", "--rig", "desk")
    assert.matches(pattern, output)
    assert.equal(1, status)
  end

  local SMALL = "'sim', width = 174, height = 128, stereo = false"
  local LIMITS = "pan = { min = -20, max = 20 }, tilt = { min = -20, max = 20 }"

  it("measures the simulator's sign, latency and backlash", function()
    local rig = "{ camera = { %s, latency = 0.12 }, head = { 'sim', backlash = 0.5, gain = { pan = -1, tilt = 1 } } }"
    local output, status = tectum(rig:format(SMALL), "doctor", "--rig", "desk", "--move")
    assert.equal(1, status)
    assert.matches("pan runs backward", output)
    assert.not_matches("tilt runs backward", output)
    assert.near(0.12, tonumber(output:match("camera latency (%S+) s")), 0.012)
    for _, axis in ipairs { "pan", "tilt" } do
      local scale, backlash = output:match(axis .. " +(%S+) px a degree, backlash (%S+) degrees")
      assert.near(87 / math.tan(math.rad(25)) * math.rad(1), tonumber(scale), 0.1)
      assert.near(0.5, tonumber(backlash), 0.1)
    end
  end)

  it("tells darkness from a blank wall, and moves nothing in either", function()
    assert_found("is dark\n.*lens cap", ("{ camera = { %s, light = 0.01 } }"):format(SMALL))
    T.image({ width = 2, height = 1, format = "gray", data = "\140\140" }):save(folder .. "/wall.png")
    local rig = ("{ camera = { %s, scene = 'wall.png' }, head = 'sim' }"):format(SMALL)
    assert.matches("no texture.*nothing was moved", (tectum(rig, "doctor", "--rig", "desk", "--move")))
  end)

  it("names a missing port, and the id that does not answer", function()
    local rig = "{ camera = { %s }, head = { 'dynamixel', device = '%s', reconnect = false, %s } }"
    assert_found("no%-such%-port.*check the cable", rig:format(SMALL, folder .. "/no-such-port", LIMITS))
    emulated = emulator.start { protocol = "dynamixel" }
    assert_found("servo 7.*check its id", rig:format(SMALL, emulated.device, (LIMITS:gsub("tilt = {", "%0 id = 7,"))))
    assert.equal(0, emulated:state().pan.angle)
  end)

  it("shows no password in the lines for rigs.lua, and says so", function()
    local url = ("http://127.0.0.1:%d/v?loginpas=s3cret"):format(require("spec.support.streams").free_port())
    assert_found('login in place of.*loginpas=%*%*%*"', ("{ camera = { 'stream', url = '%s' } }"):format(url))
  end)

  local function quiet_sheet()
    local sheet, lines = require("tectum.doctor.sheet").new(), {}
    function sheet.say(_, template, ...)
      lines[#lines + 1] = template:format(...)
    end
    return sheet, lines
  end

  it("finds the baud rate of a silent head, and does not home it meanwhile", function()
    local heads = require("tectum.head")
    local new, homed_at = heads.new, {}
    finally(function()
      heads.new = new
    end)
    function heads.new(described) -- The emulators hear at any rate.
      homed_at[#homed_at + 1] = described.reset and described.baud or nil
      if described.baud ~= 38400 then
        local problem = require("tectum.errors").new("device", "no reply")
        problem.cause = "silent"
        error(problem)
      end
      return new("sim")
    end
    local sheet, lines = quiet_sheet()
    assert.truthy(require("tectum.doctor.checkup").head(sheet, { "ptu", device = "port", baud = 9600, reset = true }))
    assert.matches("set baud = 38400", table.concat(lines))
    assert.same({ 9600, 38400 }, homed_at)
  end)

  it("says how to get at a device that may not be opened", function()
    local sheet, lines = quiet_sheet()
    local survey = require("tectum.doctor.survey")
    survey.ports(sheet, { { name = folder .. "/ttyUSB0", description = "FT232R", vendor = 0x403, product = 0x6001 } })
    local modes = {
      { format = "YUYV", usable = true, width = 64, height = 48 },
      { format = "YUYV", usable = true, width = 640, height = 480 },
    }
    local first = survey.cameras(sheet, {
      { device = "video0", problem = { message = "video0: permission denied", cause = "permission" } },
      { device = "video1", name = "Metadata", captures = false },
      { device = "video2", name = "Webcam", captures = true, modes = modes },
    })
    assert.matches(
      "0403:6001.*usermod %-aG dialout.*usermod %-aG video.*no pictures.*YUYV to 640x480",
      table.concat(lines)
    )
    assert.same({ 2, "video2" }, { sheet.problems, first })
  end)

  describe("and rigs", function()
    it("refuse a slip by the file and the rig, before a script starts", function()
      files.write(folder .. "/script.lua", "print('started')")
      for rig, pattern in pairs {
        ["{ head = { 'ptu', device = 'x', pan = { mx = 1 } } }"] = " desk.head.pan: .*'mx' %(did you mean 'max'",
        ["{ head = { 'ptu', device = 'x', pan = { invert = True } } }"] = "1: 'True' means nothing",
        ["{ camera = webcam }"] = "1: 'webcam' means nothing",
        ["{ camera = { 'pair', left = 'sim', right = { 'v4l2' } } }"] = " desk.camera.right: device is missing",
      } do
        local output, status = tectum(rig, "run", "script.lua", "--rig", "desk")
        assert.matches("rigs.lua:" .. pattern, output)
        assert.not_matches("started", output)
        assert.equal(2, status)
      end
    end)

    it("come with a valid example of every head", function()
      local rig, kinds = require("tectum.rig"), {}
      local before = rig.current
      finally(function()
        rig.current = before
      end)
      for name in pairs(dofile("experiments/rigs.lua")) do
        rig.select(name, "experiments/any.lua")
        kinds[rig.current.head[1]] = true
      end
      for _, name in ipairs(require("tectum.head").names) do
        assert.is_true(kinds[name], name)
      end
    end)

    it("let two gazes of one script share a real head, also after one closed it", function()
      emulated = emulator.start { protocol = "dynamixel" }
      files.write(
        folder .. "/script.lua",
        [[
        local T = require("tectum")
        local first, second = T.gaze(), T.gaze()
        assert(first.head == second.head)
        first.head:close()
        print(T.gaze { policy = false }:look({ pan = 3, tilt = 0 }).pan)]]
      )
      local rig = ("{ camera = { %s }, head = { 'dynamixel', device = '%s', %s } }"):format(
        SMALL,
        emulated.device,
        LIMITS
      )
      local output, status = tectum(rig, "run", "script.lua", "--rig", "desk")
      assert.equal(0, status, output)
      assert.near(3, tonumber(output:match("^%S+")), 0.1)
    end)
  end)
end)
