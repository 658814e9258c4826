--- opencv_peer as a child process. It shares its clip, and sleeps between the rounds that it is asked for.
local T = require("tectum")
local uv = require("luv")

local Peer = {}
Peer.__index = Peer

local function read_clip(path, case)
  local file, clip = assert(io.open(path, "rb")), {}
  local function picture()
    local data = file:read(case.width * case.height * (case.format == "gray" and 1 or 3))
    return T.image { width = case.width, height = case.height, format = case.format or "rgb", data = data }
  end
  while file:read(0) do
    local left = picture()
    clip[#clip + 1] = { image = left, right = picture() }
  end
  file:close()
  os.remove(path)
  return clip
end

function Peer.start(program, case, seconds)
  local requests, replies, dump = assert(uv.pipe()), assert(uv.pipe()), os.tmpname()
  local size = case.width .. "x" .. case.height
  local self = setmetatable({ requests = requests.write, replies = replies.read }, Peer)
  local options = {
    args = { case.peer, size, "1", "--rounds", "--seconds=" .. seconds, "--dump=" .. dump },
    stdio = { requests.read, replies.write, 2 },
  }
  self.process = assert(uv.spawn(program, options, function()
    self.process:close()
  end))
  uv.fs_close(requests.read)
  uv.fs_close(replies.write)
  self.version = self:reply():match("opencv=(%S+)") -- It runs a first round unasked.
  self.clip = read_clip(dump, case)
  return self
end

function Peer:reply()
  local line = assert(uv.fs_read(self.replies, 4096)) --[[@as string]]
  return line ~= "" and line or error("opencv_peer stopped", 0)
end

--- Median milliseconds per frame over one round.
---@param clock "median_ms"|"cpu_ms" Elapsed time, or processor time.
function Peer:round(clock)
  assert(uv.fs_write(self.requests, "\n"))
  return tonumber(self:reply():match(clock .. "=(%S+)"))
end

function Peer:close()
  uv.fs_close(self.requests)
  uv.run()
  uv.fs_close(self.replies)
end

return Peer
