--- Where running experiments are found: a socket and a description for each process, in an owner-only folder.
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local packets = require("tectum.core.packets")
local paths = require("tectum.paths")
local uv = require("luv")
local sockets = {}

local OWNER_ONLY, PERMISSIONS, PACKET_BYTES = tonumber("700", 8), tonumber("1000", 8), 65536

---@class tectum.Peer
---@field socket integer
---@field pid integer
---@field folder string Of its run, absolute.
---@field is_worker boolean?

--- Not in the login's runtime folder, which is gone once ssh is.
---@return string
local function home()
  local path = ("%s/tectum-%d"):format(uv.os_tmpdir(), uv.getuid())
  uv.fs_mkdir(path, OWNER_ONLY)
  local found = uv.fs_lstat(path)
  if
    not (found and found.type == "directory" and found.uid == uv.getuid() and found.mode % PERMISSIONS == OWNER_ONLY)
  then
    errors.raise("io", "'%s' is not a folder that is yours alone; remove it, or set TMPDIR", path)
  end
  return path
end

---@param stem string
local function remove(stem)
  uv.fs_unlink(stem .. ".json")
  uv.fs_unlink(stem .. ".sock")
end

--- Makes this process known as part of a run.
---@param about { folder: string, is_worker: boolean? }
---@return integer socket
---@return fun() close
function sockets.listen(about)
  local stem = ("%s/%d-%.0f"):format(home(), uv.os_getpid(), uv.hrtime() % 1e9)
  local socket, problem = packets.listen(stem .. ".sock")
  if not socket then
    errors.raise("io", "cannot listen at '%s.sock': %s", stem, problem)
  end
  uv.fs_chmod(stem .. ".sock", tonumber("600", 8))
  local file = io.open(stem .. ".json", "wb")
  if file then
    file:write(require("tectum.runs.lines").encode(about))
    file:close()
  end
  return socket, function()
    remove(stem)
    uv.fs_close(socket)
  end
end

--- Connects to every process of this user's runs, and clears away what killed ones have left.
---@return tectum.Peer[]
function sockets.peers()
  local peers, path = {}, home()
  for _, name in ipairs(paths.list(path)) do
    local stem = name:find("%.json$") and path .. "/" .. name:sub(1, -6)
    local about = stem and folder.load(stem .. ".json")
    if about then
      local socket, pid, is_dead = packets.connect(stem .. ".sock")
      if socket then
        peers[#peers + 1] = { socket = socket, pid = pid, folder = about.folder, is_worker = about.is_worker }
      elseif is_dead then
        remove(stem --[[@as string]])
      end
    end
  end
  return peers
end

--- The processes of one run.
---@param command string Starts the messages.
---@param run string? Its folder; it may be left out while only one run is going.
---@return tectum.Peer[]
function sockets.of_run(command, run)
  local wanted, chosen, going = run and (uv.fs_realpath(run) or run), {}, {}
  for _, peer in ipairs(sockets.peers()) do
    going[peer.folder] = true
    if peer.folder == (wanted or peer.folder) then
      chosen[#chosen + 1] = peer
    else
      uv.fs_close(peer.socket)
    end
  end
  local folders = require("tectum.tables").keys(going)
  if #chosen == 0 then
    local hint = folders[1] and "these are: " .. table.concat(folders, ", ") or "start one with tectum run --detach"
    errors.usage("%s: no run is going %s; %s", command, run and "in '" .. run .. "'" or "on this machine", hint)
  elseif not run and #folders > 1 then
    errors.usage("%s: several runs are going; name one of: %s", command, table.concat(folders, ", "))
  end
  return chosen
end

--- The next packet: its kind, which is "" once the peer has gone, and its text. Nil if none comes in time.
---@param socket integer
---@param wait_ms integer
---@return string? kind
---@return string text
function sockets.receive(socket, wait_ms)
  if not packets.wait(socket, wait_ms) then
    return nil, ""
  end
  local packet = uv.fs_read(socket, PACKET_BYTES, -1) or ""
  return packet:sub(1, 1), packet:sub(2)
end

return sockets
