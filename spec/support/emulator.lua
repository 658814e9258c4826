--- Starts and controls the head emulators. See spec/emulator/README.md.
local files = require("spec.support.files")
local messages = require("spec.emulator.messages")
local uv = require("luv")
local emulator = {}

local MAIN = assert(uv.fs_realpath(debug.getinfo(1, "S").source:match("^@(.*)support/") .. "emulator/main.lua"))
local BUILD = uv.fs_realpath(os.getenv("TECTUM_BUILD") or "build") or "build"

--- For `env`, so that another program can open a pseudo-terminal.
emulator.environment = {
  "LD_PRELOAD=" .. BUILD .. "/pty_shim.so",
  "ASAN_OPTIONS=verify_asan_link_order=0:" .. (os.getenv("ASAN_OPTIONS") or ""),
}

local Emulator = {}
Emulator.__index = Emulator

local function read_line(descriptor)
  local text = ""
  while text:sub(-1) ~= "\n" do
    local more, problem, code = uv.fs_read(descriptor, 65536)
    assert(more ~= "" and (more or code == "EINTR"), problem or "the emulator has ended")
    text = text .. (more or "")
  end
  return text
end

for name in ("set angles state received inject call unplug plug power_cycle"):gmatch("%S+") do
  Emulator[name] = function(self, ...)
    return self:ask(name, ...)
  end
end

function Emulator:ask(...)
  assert(uv.fs_write(self.socket:fileno(), messages.encode({ ... }) .. "\n"))
  local answer = messages.decode(read_line(self.socket:fileno()))
  assert(answer.ok, answer.value)
  return answer.value
end

--- Polls the state until `condition` accepts it, and returns it.
function Emulator:await(condition)
  local deadline = uv.hrtime() + 20e9
  while true do
    local state = self:state()
    if condition(state) then
      return state
    end
    assert(uv.hrtime() < deadline, "the emulator stays at " .. messages.encode(state))
    uv.sleep(2)
  end
end

function Emulator:close()
  if not self.socket:is_closing() then
    self.socket:close()
    uv.run("nowait")
    if self.input then
      uv.fs_close(self.input)
      while self.running do
        uv.run("once")
      end
      uv.run("nowait")
      files.remove(self.folder)
    end
  end
end

function emulator.attach(control)
  local self, outcome = setmetatable({ control = control, socket = uv.new_pipe() }, Emulator), nil
  self.socket:connect(control, function(problem)
    outcome = problem or "connected"
  end)
  while not outcome do
    uv.run("once")
  end
  assert(outcome == "connected", outcome)
  self.socket:set_blocking(true)
  self.device = self:ask("device")
  return self
end

function emulator.start(options)
  local folder, input, output = files.folder(), uv.pipe(), uv.pipe()
  local self, process
  local spawning = { args = { MAIN, folder, messages.encode(options) }, stdio = { input.read, output.write, 2 } }
  spawning.detached = true -- Ctrl-C is for the program under test. The emulator ends when that does.
  process = assert(uv.spawn("/usr/bin/luajit", spawning, function()
    process:close()
    if self then
      self.running = false
    end
  end))
  uv.fs_close(input.read)
  uv.fs_close(output.write)
  read_line(output.read)
  uv.fs_close(output.read)
  self = emulator.attach(folder .. "/control")
  self.folder, self.input, self.running = folder, input.write, true
  return self
end

return emulator
