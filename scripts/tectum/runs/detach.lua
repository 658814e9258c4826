--- tectum run --detach: starts the same command in a session of its own, which outlives the terminal.
local disk = require("tectum.runs.disk")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local markup = require("tectum.markup")
local paths = require("tectum.paths")
local process = require("tectum.core.process")
local script = require("tectum.runs.script")
local sockets = require("tectum.attach.sockets")
local statuses = require("tectum.statuses")
local tables = require("tectum.tables")
local uv = require("luv")

local WATCH_MS, POLL_MS = 500, 20 -- A mistake that shows at once is reported here, not left in the log.

---@param options table
---@param out string
---@return string[]
local function command_of(options, out)
  local words = { "run", (options.resume and "--resume=" or "--out=") .. out }
  for _, name in ipairs({ "rig", "jobs", "shard", "view_port" }) do
    words[#words + 1] = options[name] and ("--%s=%s"):format(name:gsub("_", "-"), options[name]) or nil
  end
  for _, assignment in ipairs(options.set) do
    words[#words + 1] = "--set=" .. assignment
  end
  if options.view then
    words[#words + 1], words[#words + 2] = "--view", "--view-address=3"
  end
  for _, word in ipairs({ "--", options.script, tables.unpack(options.arguments) }) do
    words[#words + 1] = word
  end
  return words
end

---@param pid integer|string
---@return boolean
local function is_listening(pid)
  local found = false
  for _, peer in ipairs(sockets.peers()) do
    found = found or peer.pid == pid
    uv.fs_close(peer.socket)
  end
  return found
end

--- Returns its exit status, if it ends while it is watched.
---@param words string[]
---@param log integer
---@param terminal integer? Becomes its descriptor 3, for the live view's address, which must stay out of the log.
---@return integer?
local function launch(words, log, terminal)
  local exits, nothing = {}, assert(uv.fs_open("/dev/null", "r", 0))
  local spawning = { args = words, stdio = { nothing, log, log, terminal }, detached = true }
  local handle, pid = uv.spawn(uv.exepath(), spawning --[[@as any]], process.mailbox(exits))
  uv.fs_close(nothing)
  if not handle then
    errors.raise("io", "cannot start the run: %s", pid)
  end
  local watched_ms = 0
  local ok, problem = pcall(function()
    while not exits[1] and watched_ms < WATCH_MS do
      uv.sleep(POLL_MS)
      uv.run("nowait")
      if watched_ms > 0 or is_listening(pid) then
        watched_ms = watched_ms + POLL_MS
      end
    end
  end)
  assert(handle):close()
  uv.run("nowait") -- luv crashes at exit if a closed handle has not had a turn.
  if not ok then
    error(problem, 0)
  end
  return exits[1] and (exits[1][2] == 0 and exits[1][1] or statuses.EXIT.incomplete)
end

---@param given tectum.Script
---@param options table
---@return tectum.Status
return function(given, options)
  script.prepare(given)
  script.check_overrides(given)
  sockets.peers() -- Raises if the run could not be found again.
  local out = options.out or folder.make_new((paths.split(paths.name(given.path))))
  folder.claim(out)
  local path = out .. "/output.log"
  local log, problem = uv.fs_open(path, "a", tonumber("600", 8))
  if not log then
    errors.raise("io", "cannot write '%s': %s", path, problem)
  end
  local before = assert(uv.fs_stat(path)).size
  local status = launch(command_of(options, out), log --[[@as integer]], options.view and 2 or nil)
  io.stderr:write((disk.read(path) or ""):sub(before + 1, before + 65536))
  for name, number in pairs(statuses.EXIT) do
    if status and number == math.min(status, statuses.EXIT.incomplete) then
      return name
    end
  end
  local quoted = markup.command_line({ out })
  io.stderr:write(
    ("Its output goes to %s.\nTo look in: tectum attach %s\nTo end it:  tectum stop %s\n"):format(path, quoted, quoted)
  )
  print(out)
  return "ok"
end
