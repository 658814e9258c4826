--- The run's side of one attached prompt. A packet's first byte is its kind.
---   From the guest: "H" its wishes, "L" a line, "T" text to complete, "X" forget the unfinished entry.
---   To the guest: "W" output, "R" an error, "T" the completion, "P" the prompt, once a request is done.
local current = require("tectum.runs.current")
local errors = require("tectum.errors")
local lines = require("tectum.runs.lines")
local packets = require("tectum.core.packets")
local sockets = require("tectum.attach.sockets")
local uv = require("luv")
local guest = {}

local PIECE_BYTES, MAX_WAITING = 16384, 4096

---@class tectum.Guest: tectum.Console
---@field private socket integer?
---@field private folder string
---@field private waiting string[] Packets for which the socket has had no room.
---@field private wishes { write: boolean?, screen: tectum.Screen? }
---@field private interpreter tectum.Interpreter?
local Guest = {}
Guest.__index = Guest

---@param socket integer
---@param folder string
---@return tectum.Guest
function guest.new(socket, folder)
  return setmetatable({ socket = socket, folder = folder, waiting = {}, wishes = {} }, Guest)
end

---@private
function Guest:flush()
  while self.socket and self.waiting[1] and packets.send(self.socket, self.waiting[1]) do
    table.remove(self.waiting, 1)
  end
end

--- A guest that does not read loses output, and never holds up the run.
---@private
---@param kind string
---@param text string
function Guest:send(kind, text)
  for first = 1, math.max(1, #text), PIECE_BYTES do
    if self.socket and (#self.waiting < MAX_WAITING or kind == "P") then
      table.insert(self.waiting, kind .. text:sub(first, first + PIECE_BYTES - 1))
    end
  end
  self:flush()
end

---@param text string
function Guest:write(text)
  self:send("W", text)
end

---@param text string
function Guest:warn(text)
  self:send("R", text)
end

---@return tectum.Screen?
function Guest:screen()
  return self.wishes.screen
end

--- Logs an entry before it runs. From then on, rows say that someone has had a hand in them.
---@param g tectum.Gaze
---@param text string
local function mark(g, text)
  local notebook = current.notebook
  if notebook then
    notebook:note("note", ("Touched at frame %d from an attached prompt: %s"):format(g.done.frames, text))
  end
  g.history:touch()
end

--- Whatever goes wrong with it, the run goes on, unless the run itself was told to end.
---@private
---@param g tectum.Gaze
---@param entry tectum.Entry
function Guest:run(g, entry)
  local interpreter, interrupts, started = assert(self.interpreter), require("tectum.prompt.interrupts"), g.started
  mark(g, entry.text)
  current.print = interpreter.scope.globals.print
  interrupts.catch("sigusr1")
  local ok, problem = interpreter:run(entry)
  interrupts.ignore("sigusr1")
  current.print = nil
  require("tectum.gaze.loop").catch_up(g)
  if interrupts.clear() then
    g:stop()
    self:warn("Interrupted. The run goes on.\n")
  elseif ok then
    return
  elseif require("tectum.statuses").is_interruption(problem) then
    error(problem, 0)
  else
    interpreter:report(problem)
  end
  g.stopped, g.started = false, started
  if g.recorder then
    g.recorder:open()
  end
end

---@private
---@param g tectum.Gaze
function Guest:greet(g)
  self:write(("Attached to %s, process %d.\n"):format(self.folder, uv.os_getpid()))
  if self.wishes.write then
    require("tectum.prompt.interrupts").ignore("sigusr1")
    self.interpreter = require("tectum.prompt.interpreter").new(self, { T = require("tectum"), g = g })
    self:write("g is its gaze. What you type is logged, and marks the rows as touched.\n")
  else
    self:write(require("tectum.attach.readings").overview(g, self:screen()))
  end
end

---@private
---@param g tectum.Gaze
---@param kind string
---@param text string
function Guest:answer(g, kind, text)
  local interpreter = self.interpreter
  if kind == "H" then
    self.wishes = lines.decode(text) or {}
    self:greet(g)
  elseif not interpreter then
    local readings = require("tectum.attach.readings")
    if kind == "T" then
      return self:send("T", readings.complete(g, text))
    elseif kind == "L" then
      local ok, reading = pcall(readings.answer, g, text, self:screen()) ---@type boolean, any
      local said = errors.kind_of(reading) and reading.message or tostring(reading) -- Not the script's line.
      self:send(ok and "W" or "R", ok and said or "error: " .. said .. "\n")
    end
  elseif kind == "X" then
    interpreter.unfinished = nil
  else
    rawset(interpreter.scope.globals, "g", g)
    if kind == "T" then
      return self:send("T", interpreter:complete(text):sub(1, PIECE_BYTES))
    end
    local entry = interpreter:add(text)
    if entry then
      self:run(g, entry)
    end
  end
  self:send("P", self.interpreter and self.interpreter:prompt() or "? ")
end

--- Answers one request, if there is one.
---@param g tectum.Gaze?
---@return boolean is_still_there
function Guest:serve(g)
  self:flush()
  if g then
    local kind, text = sockets.receive(assert(self.socket), 0)
    if kind == "" then
      uv.fs_close(self.socket)
      self.socket = nil
    elseif kind then
      self:answer(g, kind, text)
    end
  end
  return self.socket ~= nil
end

return guest
