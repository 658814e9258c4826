--- Webcams played by fake_v4l2.c. A spec calls `run`; the script that this runs has the module as `webcam`.
local files = require("spec.support.files")
local program = require("spec.support.program")
local uv = require("luv")
local webcam = {}

local PRELUDE = ([[
  package.path = %q .. "/?.lua;" .. package.path
  local assert, webcam = require("luassert"), require("spec.support.webcam")
  local files, media = require("spec.support.files"), require("spec.support.media")
]]):format(uv.cwd()):gsub("\n", " ")

--- Runs a script in a scratch folder of spec.support.runs. Returns its output and exit status.
function webcam.run(scratch, source, ...)
  scratch:write(PRELUDE .. source)
  local build = program.path:match("^(.*)/bin/")
  local sanitizer = "ASAN_OPTIONS=verify_asan_link_order=0:" .. (os.getenv("ASAN_OPTIONS") or "")
  local preload = "LD_PRELOAD=" .. build .. "/fake_v4l2.so"
  local command = { "env", "-C", scratch.folder, "-u", "LUA_CPATH", "TECTUM_BUILD=" .. build, sanitizer, preload }
  for _, word in ipairs { program.path, "run", "script.lua", "--out", "out", ... } do
    command[#command + 1] = word
  end
  files.remove(scratch.folder .. "/out")
  return files.run(command)
end

--- The same, for a script that must pass.
function webcam.check(scratch, source)
  local output, status = webcam.run(scratch, source)
  assert(status == 0, output)
  return output
end

--- Plugs a camera in, or changes it. The list is its modes; `frames` are the bytes that it sends in turn.
function webcam.plug(path, setup)
  local lines = { "fake-v4l2" }
  for _, mode in ipairs(setup[1] and setup or { "GREY 64 48 100" }) do
    lines[#lines + 1] = "mode " .. mode
  end
  for position, bytes in ipairs(setup.frames or {}) do
    lines[#lines + 1] = "frame " .. files.write(path .. ".frame" .. position, bytes)
  end
  for key, value in pairs(setup) do
    lines[#lines + 1] = type(value) == "number" and ("%s %d"):format(key, value) or nil
  end
  assert(os.rename(files.write(path .. ".new", table.concat(lines, "\n") .. "\n"), path))
  return path
end

--- The writes to its controls, in order, and the value that each was left at.
function webcam.writes(path)
  local log, writes, values = files.exists(path .. ".log") and files.read(path .. ".log") or "", {}, {}
  for line in log:gmatch("[^\n]+") do
    writes[#writes + 1] = line
  end
  for name, value in log:gmatch("([%w_]+)=(%S+)") do
    values[name] = tonumber(value)
  end
  return writes, values
end

--- The message of the device error that `call` raises, which must have that cause.
function webcam.failure(cause, call, ...)
  local ok, err = pcall(call, ...)
  assert(not ok, "there was no error")
  assert(err.kind == "device" and err.cause == cause and err.incomplete, ("%s: %s"):format(err.cause, err))
  return err.message
end

--- Reads until the camera fails, as `failure`.
function webcam.loss(cause, camera)
  return webcam.failure(cause, function()
    for _ = 1, 2000 do
      camera:read()
    end
  end)
end

return webcam
