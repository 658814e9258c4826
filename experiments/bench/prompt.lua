--- Counts the frames that a 30 Hz loop drops while someone types and completes at the prompt, with two viewers of the
--- live page, one of them stalled. It lasts $TECTUM_SECONDS, by default a minute, and fails if any is dropped.
local T = require("tectum")
local files = require("spec.support.files")
local program = require("spec.support.program")
local terminal = require("spec.support.terminal")
local uv = require("luv")

local SECONDS = tonumber(os.getenv("TECTUM_SECONDS") or "60")
local KEY_GAP_S, STALLED_REQUESTS = 0.03, 400
local LINES = {
  "g:sta\ttu\t()",
  'g:set{ topd\t0.3 }:get("topd\t)',
  "g:\tframe()",
  "g:map()",
  'T.help("\tprism")',
  "local n = 0 for _, row in ipa\t(g.rows) do",
  "n = n + row.n end",
  "T.\trange(n % 9)",
  "g.rows",
  "\27[A\27[A",
}
local COUNT = [[
seen, dropped = 0, 0
g:on("frame", function(frame)
  seen, dropped, last = seen + 1, dropped + (last and frame.index - last - 1 or 0), frame.index
end)]]

local folder = files.folder()
local simulator = { "--set", "camera.realtime=true", "--set", "camera.drops=false" }
local tty = terminal.open(folder, { program.path, "repl", "--view", require("tectum.tables").unpack(simulator) })
local port, token = tty:prompt():match("http://127.0.0.1:(%d+)/(%x+)/")
local sockets, snapshots = {}, 0

local function request(after)
  return ("GET /%s/frame?after=%d HTTP/1.1\r\nHost: 127.0.0.1:%s\r\n\r\n"):format(token, after, port)
end

local function connect(on_open)
  local socket = assert(uv.new_tcp())
  sockets[#sockets + 1] = socket
  socket:connect("127.0.0.1", assert(tonumber(port)), function(problem)
    on_open(assert(not problem and socket, problem))
  end)
end

--- Asks for the next snapshot as soon as it has one, as the page does.
local function watch(socket)
  local unread, number = "", 0
  socket:read_start(function(_, more)
    unread = unread .. (more or "")
    local head = unread:sub(1, 2000):match("^.-\r\n\r\n")
    if head and #unread >= #head + (tonumber(head:match("Content%-Length: (%d+)") or "0")) then
      local latest = tonumber(unread:sub(1, 2000):match('name="number"\r\n\r\n(%d+)') or "")
      unread, number, snapshots = "", latest or number, snapshots + (latest and 1 or 0)
      socket:write(request(number))
    end
  end)
  socket:write(request(0))
end

--- Asks for more than the sockets can hold, and reads none of it.
local function stall(socket)
  socket:recv_buffer_size(4096)
  socket:write(request(0):rep(STALLED_REQUESTS))
end

local function pause(seconds)
  local until_s = T.clock() + seconds
  tty:await("pause", function()
    return T.clock() >= until_s
  end)
end

tty:ask("g:start():wait(1)")
tty:ask((COUNT:gsub("\n", " ")))
connect(watch)
connect(stall)
local began_s, typed, keys = T.clock(), 0, 0
while T.clock() - began_s < SECONDS or typed % #LINES == 6 do -- The sixth line is not whole.
  for key in LINES[typed % #LINES + 1]:gmatch(".") do
    tty:type(key)
    pause(KEY_GAP_S)
    keys = keys + 1
  end
  local answer = tty:ask("")
  assert(not answer:find("^error"), answer)
  typed, tty.text, tty.seen = typed + 1, "", 0
end
local seen, dropped = tty:ask("seen, dropped"):match("(%d+)\t(%d+)")
local seconds = T.clock() - began_s
for _, socket in ipairs(sockets) do
  socket:close()
end
tty:type("\4"):finish()
tty:close()
files.remove(folder)

local report = "prompt: %s frames in %.0f s, %s dropped; %d keys in %d lines; %d snapshots to the viewer that kept up"
print(report:format(seen, seconds, dropped, keys, typed, snapshots))
os.exit(dropped == "0" and snapshots > 0)
