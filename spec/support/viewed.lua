--- A script under `tectum run --view`, and requests to its page.
local files = require("spec.support.files")
local json = require("tectum.json")
local markup = require("tectum.markup")
local program = require("spec.support.program")
local viewed = {}

local PATIENCE_S = 90

--- For the script: `until_told(g)` runs a gaze until `finish` is called, and then saves its rows.
local PRELUDE = [[
local function until_told(g)
  g:on("frame", function() if uv.fs_stat("told") then g:stop() end end)
  g:run{ seconds = 300 }
  g:results():save("rows.jsonl")
end
]]

local Run = {}
Run.__index = Run

--- Starts the script in a scratch folder of spec.support.runs, with the run folder `out`.
function viewed.start(scratch, source, ...)
  scratch:write(PRELUDE .. source)
  local words =
    { "env", "-C", scratch.folder, "-u", "LUA_CPATH", program.path, "run", "script.lua", "--out", "out", "--view", ... }
  local pipe = assert(io.popen(markup.command_line(words) .. ' 2>&1; echo "status $?"'))
  local line = pipe:read("*l")
  local url, port, token = line:match("^Live view: (http://127%.0%.0%.1:(%d+)/(%x+)/)$")
  return setmetatable({ scratch = scratch, pipe = pipe, url = assert(url, line), port = port, token = token }, Run)
end

--- What the program printed after its address, ending with its status. It may be called again.
function Run:finish()
  if not self.output then
    files.write(self.scratch.folder .. "/told", "")
    self.output = self.pipe:read("*a")
    self.pipe:close()
  end
  return self.output
end

function Run:rows()
  assert(self:finish():find("status 0\n$"), self.output)
  local rows = {}
  for line in self.scratch:read("rows.jsonl"):gmatch("[^\n]+") do
    rows[#rows + 1] = json.decode(line)
  end
  return rows
end

--- The changes in the run's log, in order.
function Run:changes()
  local changes = {}
  for line in files.output({ "grep", "-rh", '^{"change"', self.scratch.folder .. "/out" }):gmatch("[^\n]+") do
    changes[#changes + 1] = json.decode(line).change
  end
  return changes
end

--- The status, the body, and whether all of it came. The rest are options of curl.
function viewed.request(url, ...)
  local output, exit =
    files.run({ "curl", "-q", "-s", "--noproxy", "*", "--path-as-is", "-w", "%{http_code}", url, ... })
  return tonumber(output:sub(-3)), output:sub(1, -4), exit == 0
end

function Run:command(command, ...)
  local text = type(command) == "table" and json.encode(command) or command
  return viewed.request(self.url .. "command", "--data-raw", text, ...)
end

--- The parts of the next snapshot, by name, with the state decoded; nil if none came.
function Run:snapshot()
  local status, body, is_whole = viewed.request(self.url .. "frame?after=" .. (self.number or 0))
  if status ~= 200 or not is_whole then
    return nil
  end
  local parts, boundary = {}, body:match("^%S+"):gsub("%p", "%%%0")
  for name, content in body:gmatch('; name="(%w+)".-\r\n\r\n(.-)\r\n' .. boundary) do
    parts[name] = content
  end
  self.number, parts.state = tonumber(parts.number), json.decode(parts.state)
  return parts
end

--- The first snapshot from now on whose state passes the test.
function Run:await(test)
  local deadline = os.time() + PATIENCE_S
  while os.time() < deadline do
    local parts = self:snapshot()
    if parts and (not test or test(parts.state)) then
      return parts
    end
  end
  error("no such snapshot came")
end

--- Waits for so many more frames, and returns the state.
function Run:after_frames(count)
  local last = self:await().state.done.frames + count
  return self:await(function(state)
    return state.done.frames >= last
  end).state
end

return viewed
