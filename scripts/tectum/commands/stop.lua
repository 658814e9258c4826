--- tectum stop [RUN]: ends a run as Ctrl-C would, and waits for that.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local folder = require("tectum.runs.folder")
local sockets = require("tectum.attach.sockets")
local uv = require("luv")

local PATIENCE_S, POLL_MS = 15, 20

---@param options { run: string? }
return function(options)
  local peers = sockets.of_run("stop", options.run)
  local run, deadline_s = peers[1].folder, base.clock() + PATIENCE_S
  for _, peer in ipairs(peers) do
    if not peer.is_worker and peer.pid > 0 then -- A run stops its own workers. 0 is one in another container.
      uv.kill(peer.pid, "sigterm")
    end
  end
  while folder.state(run).state == "running" do
    if base.clock() > deadline_s then
      errors.incomplete(
        "stop: the run in '%s' is still going after %s s; it may have shards elsewhere",
        run,
        PATIENCE_S
      )
    end
    uv.sleep(POLL_MS)
  end
  print("Stopped " .. run)
end
