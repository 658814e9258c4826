--- An RTSP camera on loopback, run like web_server.lua. It passes on the H.264 that its port gets as RTP over UDP.
local uv = require("luv")

local CREDENTIALS = "Basic YWRhOmh1bnRlcjI=" -- ada:hunter2
local SDP = "v=0\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
local HEADERS = {
  DESCRIBE = ("Content-Type: application/sdp\r\nContent-Length: %d\r\n"):format(#SDP),
  SETUP = "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n",
}

local server, source, playing = uv.new_tcp(), uv.new_udp(), nil

local function answer(client, request)
  local method, sequence = request:match("(%u[%u_]+) rtsp://.-CSeq: (%d+)")
  if method and not request:find(CREDENTIALS, 1, true) then
    client:write(
      ('RTSP/1.0 401 Unauthorized\r\nCSeq: %s\r\nWWW-Authenticate: Basic realm="c"\r\n\r\n'):format(sequence)
    )
  elseif method then
    local body = method == "DESCRIBE" and SDP or ""
    client:write(("RTSP/1.0 200 OK\r\nCSeq: %s\r\n%s\r\n%s"):format(sequence, HEADERS[method] or "", body))
    playing = method == "PLAY" and client or playing
  end
end

assert(server:bind("127.0.0.1", 0))
server:listen(8, function()
  local client = uv.new_tcp()
  server:accept(client)
  client:read_start(function(_, request)
    answer(client, request or "")
  end)
end)
assert(source:bind("127.0.0.1", server:getsockname().port))
source:recv_start(function(_, packet)
  if packet and playing then
    playing:write("$\0" .. string.char(math.floor(#packet / 256), #packet % 256) .. packet)
  end
end)
require("spec.support.streams").announce(arg[1], server)
