--- Runs the tectum program that goes with the Lua in use.
local files = require("spec.support.files")
local uv = require("luv")

local build = assert(uv.fs_realpath(os.getenv("TECTUM_BUILD") or "build"))
local program = { path = build .. "/bin/" .. (rawget(_G, "jit") and "tectum-jit" or "tectum") }
program.other = build .. "/bin/" .. (rawget(_G, "jit") and "tectum" or "tectum-jit")

--- Returns what it printed on both streams, and its exit status.
function program.run(folder, ...)
  return files.run({ "env", "-C", folder, "-u", "LUA_CPATH", program.path, ... })
end

return program
