--- What a head is plugged into. Each kind has `plug`, `unplug`, `write` and the `device` that a driver opens.
local ffi = require("ffi")
local uv = require("luv")
local sockets = {}

ffi.cdef([[
int openpty(int *master, int *slave, char *name, const void *modes, const void *size);
int tcgetattr(int descriptor, void *modes);
int tcsetattr(int descriptor, int when, const void *modes);
void cfmakeraw(void *modes);
]])

local function close(handle)
  if handle and not handle:is_closing() then
    handle:close()
  end
end

local function attach(socket, stream, receive)
  close(socket.stream)
  socket.stream = stream
  stream:read_start(function(_, bytes)
    if bytes then
      receive(bytes)
    else
      close(stream)
    end
  end)
end

local function write(socket, bytes)
  if socket.stream and not socket.stream:is_closing() then
    socket.stream:try_write(bytes)
  end
end

--- Its name is a link, as in /dev/serial/by-id, so it stays the same when the terminal's number does not.
function sockets.pty(path, receive)
  local socket = { device = path, write = write }
  function socket.plug()
    local ends, name, modes = ffi.new("int[2]"), ffi.new("char[64]"), ffi.new("int[64]")
    assert(ffi.C.openpty(ends, ends + 1, name, nil, nil) == 0)
    ffi.C.tcgetattr(ends[1], modes)
    ffi.C.cfmakeraw(modes)
    ffi.C.tcsetattr(ends[1], 0, modes)
    socket.slave = ends[1] -- Kept open, or the master would hang up between users.
    local master = uv.new_pipe()
    assert(master:open(ends[0]))
    attach(socket, master, receive)
    assert(uv.fs_symlink(ffi.string(name), path))
  end
  function socket.unplug()
    uv.fs_unlink(path)
    uv.fs_close(socket.slave)
    close(socket.stream)
  end
  return socket
end

local function listener(new_handle, bind, receive)
  local socket = { write = write }
  function socket.plug()
    local server = new_handle()
    socket.server, socket.device = server, bind(server)
    assert(server:listen(4, function()
      local client = new_handle()
      server:accept(client)
      if client.nodelay then
        client:nodelay(true)
      end
      attach(socket, client, receive)
    end))
  end
  function socket.unplug()
    close(socket.server)
    close(socket.stream)
  end
  return socket
end

function sockets.tcp(_, receive)
  local port = 0
  return listener(uv.new_tcp, function(server)
    assert(server:bind("127.0.0.1", port))
    port = server:getsockname().port
    return "tcp://127.0.0.1:" .. port
  end, receive)
end

function sockets.unix(path, receive)
  return listener(uv.new_pipe, function(server)
    assert(server:bind(path))
    return path
  end, receive)
end

return sockets
