--- tectum attach [RUN] [--write]: a terminal for a prompt that lives in a running experiment.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local interrupts = require("tectum.core.interrupts")
local lines = require("tectum.runs.lines")
local packets = require("tectum.core.packets")
local sockets = require("tectum.attach.sockets")
local terminal = require("tectum.prompt.terminal")
local uv = require("luv")

local WAIT_MS, PATIENCE_S, MAX_LINE_BYTES = 10, 30, 65535

--- Of a sweep's processes, only those in a gaze loop answer. The first will do.
---@param peers tectum.Peer[]
---@param hello string
---@param run string
---@return tectum.Peer
local function first_to_answer(peers, hello, run)
  local deadline_s, retry_s, chosen = base.clock() + PATIENCE_S, base.clock() + 2, nil
  while true do
    for _, peer in ipairs(peers) do
      packets.send(peer.socket, hello)
    end
    while not chosen and base.clock() < retry_s do
      for _, peer in ipairs(peers) do
        chosen = chosen or packets.wait(peer.socket, 1) and peer
      end
    end
    for _, peer in ipairs(peers) do
      if peer ~= chosen then
        uv.fs_close(peer.socket)
      end
    end
    if chosen then
      return chosen
    elseif base.clock() > deadline_s then
      errors.incomplete("attach: the run in '%s' has been in no gaze loop for %s s; try tectum show", run, PATIENCE_S)
    end
    peers, retry_s = sockets.of_run("attach", run), base.clock() + 2 -- A sweep may have started its workers.
  end
end

--- Passes on one packet from the run. Returns its kind, and its text.
---@param peer tectum.Peer
---@param console tectum.Terminal
---@param wait_ms integer
---@return string?, string
local function relay(peer, console, wait_ms)
  local kind, text = sockets.receive(peer.socket, wait_ms)
  if kind == "W" then
    console:write(text)
  elseif kind == "R" then
    console:warn(text)
  elseif kind == "T" then
    console:complete(text)
  end
  return kind, text
end

--- Whether the line would end the experiment, when the user means only to leave.
---@param line string
---@return boolean
local function is_farewell(line)
  return terminal.is_farewell(line) or line:find("^%s*os%.exit%b()%s*$") ~= nil
end

---@param peer tectum.Peer
---@param console tectum.Terminal
---@param may_write boolean?
---@return boolean run_goes_on
local function converse(peer, console, may_write)
  local prompt, has_begun = nil, false -- There is no prompt while the run is busy with a request.
  while true do
    local news, text = relay(peer, console, prompt and 0 or WAIT_MS)
    if news == "" then
      return false
    elseif news == "P" then
      prompt, has_begun = text, true
    end
    if interrupts.clear() then
      if not prompt and may_write and has_begun then
        uv.kill(peer.pid, "sigusr1")
      elseif not prompt or not console.is_interactive then
        return true
      end
      console:drop_line()
    elseif prompt and not news then
      local kind, typed = console:read(prompt, WAIT_MS)
      if kind == "E" or kind == "L" and prompt ~= ">> " and is_farewell(typed) then
        return true
      elseif #typed > MAX_LINE_BYTES then
        errors.usage("attach: a line is longer than 64 KiB; put it in a file, and use dofile")
      elseif kind then
        packets.send(peer.socket, (kind == "O" and "X" or kind) .. typed)
        prompt = kind == "T" and prompt or nil
      end
    end
  end
end

---@param options { run: string?, write: boolean? }
return function(options)
  local peers, console = sockets.of_run("attach", options.run), terminal.open()
  local hello = "H" .. lines.encode({ write = options.write, screen = console:screen() })
  local peer = first_to_answer(peers, hello, peers[1].folder)
  interrupts.catch("sigint")
  interrupts.catch("sighup") -- What was typed must not go on spinning in the run once ssh is lost.
  local run_goes_on = converse(peer, console, options.write)
  console:close()
  local ending = peer.is_worker and "The worker has finished its trials.\n" or "The run has ended.\n"
  io.stderr:write(run_goes_on and "Detached. The run goes on.\n" or ending)
end
