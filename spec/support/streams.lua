--- What the specs of network streams share.
local files = require("spec.support.files")
local uv = require("luv")
local streams = {}

streams.FPS = 50

--- For ffmpeg: frame n has the level 4 n.
streams.COUNTER = "color=s=64x48:r=" .. streams.FPS .. ",format=gray,geq=lum='mod(4*N,256)'"

function streams.await(condition)
  local deadline = uv.hrtime() + 30e9
  while not condition() do
    assert(uv.hrtime() < deadline, "waited in vain")
    uv.sleep(5)
  end
end

function streams.number_of(frame)
  return math.floor(frame.image:bytes():byte() / 4 + 0.5)
end

function streams.free_port()
  local socket = uv.new_tcp()
  socket:bind("127.0.0.1", 0)
  local port = socket:getsockname().port
  socket:close()
  uv.run("nowait")
  return port
end

--- Starts a server of spec/support/, which ends when the first result is closed. The second is its host and port.
function streams.serve(name, folder)
  local server = assert(io.popen(("exec /usr/bin/luajit spec/support/%s.lua '%s'"):format(name, folder), "w"))
  streams.await(function()
    return files.exists(folder .. "/port")
  end)
  return server, "127.0.0.1:" .. files.read(folder .. "/port")
end

--- For such a server.
function streams.announce(folder, socket)
  local input = uv.new_pipe()
  input:open(0)
  input:read_start(function()
    os.exit(0)
  end)
  uv.new_signal():start("sigpipe", function() end)
  os.rename(files.write(folder .. "/port.new", tostring(socket:getsockname().port)), folder .. "/port")
  uv.run()
end

return streams
