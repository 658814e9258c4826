--- Scripts in a scratch folder, run by the tectum program.
local files = require("spec.support.files")
local json = require("tectum.json")
local program = require("spec.support.program")
local runs = {}

--- What every script starts with, on one line. `mark` appends a line to a file, `once` is true the first time for
--- each name, and `kill` signals the `tectum run` process, from a trial too.
local PRELUDE = ([[
  local T, uv = require("tectum"), require("luv")
  local function mark(name, text) local file = io.open(name, "a") file:write(text .. "\n") file:close() end
  local function once(name) return not uv.fs_stat(name) and not mark(name, "") end
  local function kill(signal, pid) uv.kill(pid or uv.os_getppid(), signal) while true do uv.sleep(5) end end
  local SMALL = { "sim", width = 96, height = 72 }
]]):gsub("\n", " ")

local Scratch = {}
Scratch.__index = Scratch

--- Call inside `describe`: every test gets a new folder, with a space in its name.
function runs.scratch(before_each, after_each)
  local scratch = setmetatable({}, Scratch)
  before_each(function()
    scratch.top = files.folder()
    scratch.folder = scratch.top .. "/my lab"
    files.output({ "mkdir", scratch.folder })
  end)
  after_each(function()
    files.remove(scratch.top)
  end)
  return scratch
end

function Scratch:write(source)
  files.write(self.folder .. "/script.lua", PRELUDE .. source)
end

function Scratch:tectum(...)
  return program.run(self.folder, ...)
end

--- Runs a script into the run folder `out`.
function Scratch:run(source, ...)
  files.remove(self.folder .. "/out")
  self:write(source)
  return self:tectum("run", "script.lua", "--out", "out", ...)
end

--- Runs a shell command, in which "$0" is the program.
function Scratch:shell(command)
  return files.run({ "env", "-C", self.folder, "-u", "LUA_CPATH", "bash", "-c", command, program.path })
end

function Scratch:read(name)
  return files.read(self.folder .. "/" .. name)
end

function Scratch:has(name)
  return files.exists(self.folder .. "/" .. name)
end

function Scratch:show(out)
  local output = self:tectum("show", out or "out", "--json")
  return json.decode(output) or error(output)
end

--- Raises unless the output has the pattern and the status is as expected.
function runs.assert_exit(expected, pattern, output, status)
  assert(status == expected and output:find(pattern), ("status %s, with:\n%s"):format(status, output))
end

return runs
