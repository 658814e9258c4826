--- Runs the tectum program that goes with the Lua in use.
local files = require("spec.support.files")
local unpack = require("tectum.tables").unpack
local uv = require("luv")

local build = assert(uv.fs_realpath(os.getenv("TECTUM_BUILD") or "build"))
local program = { path = build .. "/bin/" .. (rawget(_G, "jit") and "tectum-jit" or "tectum") }
program.other = build .. "/bin/" .. (rawget(_G, "jit") and "tectum" or "tectum-jit")

--- Returns what it printed on both streams, and its exit status.
function program.run(folder, ...)
  return files.run({ "env", "-C", folder, "-u", "LUA_CPATH", program.path, ... })
end

--- Runs a script of experiments/ in a scratch folder. `command` is its path there, then any options; the rest are
--- the script's own arguments. An experiment fails by itself if it misses its targets.
function program.assert_experiment_passes(command, ...)
  local words = { "run", uv.fs_realpath("experiments/" .. command[1]), unpack(command, 2) }
  for _, word in ipairs { "--", ... } do
    words[#words + 1] = word
  end
  local folder = files.folder()
  local output, status = program.run(folder, unpack(words))
  files.remove(folder)
  assert(status == 0, output)
end

return program
