--- Lets `tectum attach` into a run. Until someone comes, it costs one system call a tick.
local packets = require("tectum.core.packets")
local services = require("tectum.services")
local sockets = require("tectum.attach.sockets")
local door = {}

--- A run goes on without it, if it cannot be opened.
---@param about { folder: string, is_worker: boolean? }
---@return fun() close
function door.open(about)
  local ok, socket, stop_listening = pcall(sockets.listen, about)
  if not ok then
    io.stderr:write(
      about.is_worker and "" or "tectum: attach and stop cannot find this run: " .. tostring(socket) .. "\n"
    )
    return function() end
  end
  local guests, latest, is_open = {}, setmetatable({}, { __mode = "v" }), true ---@type tectum.Guest[], table, boolean
  local function close()
    if is_open then
      is_open = false
      stop_listening()
    end
  end
  services.add {
    adopt = function(g)
      latest.gaze = g
    end,
    poll = function(g)
      local caller = is_open and packets.accept(socket)
      if caller then
        table.insert(guests, require("tectum.attach.guest").new(caller, about.folder))
      end
      for position = #guests, 1, -1 do
        if not guests[position]:serve(g or latest.gaze) then
          table.remove(guests, position)
        end
      end
    end,
    close = close,
  }
  return close
end

return door
