--- A web server on loopback, run as a program: web_server.lua FOLDER. It writes its port to FOLDER/port, and
--- ends with its input. /NAME gives that file of FOLDER, /cut/NAME half of it, and /login/NAME asks for a password.
local uv = require("luv")

local CREDENTIALS = "Basic YWRhOmh1bnRlcjI=" -- ada:hunter2

local function answer(request)
  local how, name = request:match("^GET /(%a-)/?([%w_]+%.%w+)")
  local file = name and io.open(arg[1] .. "/" .. name, "rb")
  if how == "login" and not request:find(CREDENTIALS, 1, true) then
    return 'HTTP/1.1 401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"\r\nConnection: close\r\n\r\n'
  elseif not file then
    return "HTTP/1.1 404 Not Found\r\n\r\n"
  end
  local bytes = file:read("*a")
  file:close()
  local head = ("HTTP/1.1 200 OK\r\nContent-Length: %d\r\nConnection: close\r\n\r\n"):format(#bytes)
  return head .. (how == "cut" and bytes:sub(1, math.floor(#bytes / 2)) or bytes)
end

local server = uv.new_tcp()
assert(server:bind("127.0.0.1", 0))
server:listen(8, function()
  local client = uv.new_tcp()
  server:accept(client)
  client:read_start(function(_, request)
    client:read_stop()
    if not (request or ""):find("^GET /silent") then
      client:write(answer(request or ""), function()
        client:close()
      end)
    end
  end)
end)
require("spec.support.streams").announce(arg[1], server)
