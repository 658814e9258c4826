-- An emulated Dynamixel head on a serial line turns the simulator's camera, on the real clock.
local emulator = require("spec.support.emulator")
local files = require("spec.support.files")
local program = require("spec.support.program")
local unpack = require("tectum.tables").unpack

describe("an emulated robot", function()
  local folder, emulated
  before_each(function()
    folder = files.folder()
    local gears = { pan = { sign = -1, backlash = 0.6 }, tilt = { sign = 1, backlash = 0.4 } }
    emulated =
      emulator.start { protocol = "dynamixel", transport = "pty", baud = 57600, pan = gears.pan, tilt = gears.tilt }
    local rigs = [[return { desk = {
      camera = { "sim", latency = 0.1, stereo = false, movers = false },
      head = { "dynamixel", device = %q, pan = { min = -50, max = 60 }, tilt = { min = -30, max = 30 } } } }]]
    files.write(folder .. "/rigs.lua", rigs:format(emulated.device))
  end)
  after_each(function()
    emulated:close()
    files.remove(folder)
  end)

  local function run(script)
    local words = { "env", unpack(emulator.environment) }
    for _, word in ipairs { program.path, "run", script, "--out", folder .. "/run" } do
      words[#words + 1] = word
    end
    return files.run(words)
  end

  -- The camera rides on the emulator's output shafts, not on what the encoders report: so it feels signs and play.
  local function coupled(source)
    local preamble = [[
      local shafts, sim = require("spec.support.emulator").attach(%q), require("tectum.cameras.sim")
      local new = sim.new
      function sim.new(keys)
        local camera = new(require("tectum.tables").merge(keys, { realtime = true }))
        camera:mount { pose = error, true_pose = function(_, time) return shafts:angles(camera.epoch + time) end }
        camera.mount = false
        return camera
      end
      require("tectum.rig").select("desk", %q)
    ]]
    return files.write(folder .. "/script.lua", preamble:format(emulated.control, folder .. "/script.lua") .. source)
  end

  it("calibrates itself under an unchanged experiment", function()
    local output, status = run(coupled([[dofile("experiments/examples/policy.lua")]]))
    assert.equal(0, status, output)
    assert.matches("pass  it aims true", output) -- Under 2 px.
  end)

  it("has its signs, latency and backlash recovered by the doctor", function()
    local output = run(coupled([[require("tectum.commands.doctor") { move = true }]]))
    assert.matches("pan runs backward", output)
    assert.not_matches("tilt runs backward", output)
    assert.matches("pan = { invert = true, max = 50, min = %-60 }, tilt = { max = 30, min = %-30 }", output)
    assert.near(0.1, tonumber(output:match("camera latency (%S+) s")), 0.02)
    assert.near(0.6, tonumber(output:match("pan +%S+ px a degree, backlash (%S+)")), 0.12)
    assert.near(0.4, tonumber(output:match("tilt +%S+ px a degree, backlash (%S+)")), 0.08)
  end)
end)
