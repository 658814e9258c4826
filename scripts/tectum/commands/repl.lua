--- tectum repl: a prompt with `T` and a gaze `g`, whose loop gets its turns while nothing typed is running.
local T = require("tectum")
local background = require("tectum.gaze.background")
local base = require("tectum.core.base")
local help = require("tectum.help")
local interpreter = require("tectum.prompt.interpreter")
local interrupts = require("tectum.prompt.interrupts")
local markup = require("tectum.markup")
local overrides = require("tectum.overrides")
local safety = require("tectum.heads.safety")
local secrets = require("tectum.runs.secrets")
local services = require("tectum.services")
local statuses = require("tectum.statuses")
local terminal = require("tectum.prompt.terminal")
local transcript = require("tectum.prompt.transcript")

local RUNNING_WAIT_MS, IDLE_WAIT_MS = 1, 20
local BANNER = [[
tectum %s on %s. T is the library, and g a gaze.
Try g:start(), g:frame(), g:map(), g:status(), g:stop() and T.help().
Tab completes, Ctrl-C stops the head, and Ctrl-D leaves.
]]

---@class tectum.Repl
---@field terminal tectum.Terminal
---@field interpreter tectum.Interpreter
---@field transcript tectum.Transcript
---@field gazes table<tectum.Gaze, true>
---@field left_running { g: tectum.Gaze, seconds: number }? By the last entry.
local Repl = {}
Repl.__index = Repl

---@param options table
---@return string
local function options_as_typed(options)
  local words = options.rig and { "--rig", options.rig } or {}
  for _, assignment in ipairs(secrets.hide_words(options.set)) do
    words[#words + 1], words[#words + 2] = "--set", assignment
  end
  return markup.command_line(words)
end

--- Stops every loop and head, and lets the heads be moved again.
function Repl:halt()
  for g in pairs(self.gazes) do
    pcall(g.stop, g) -- A head that was lost must not keep the others moving.
  end
  safety.resume()
end

---@param line string
function Repl:enter(line)
  local entry = self.interpreter:add(line)
  if entry then
    local left = self.left_running
    if left and left.g == self.interpreter.scope:get("g") then
      self.transcript:add_pause(left.g.done.seconds - left.seconds)
    end
    local ok, problem = self.interpreter:run(entry)
    self.transcript:add(entry, ok)
    local g = background.gaze()
    self.left_running = g and { g = g, seconds = g.done.seconds }
    if not ok then
      error(problem, 0)
    end
  end
end

--- Gives the loop, the services and the user a turn each.
---@return boolean has_ended
function Repl:turn()
  local running = background.gaze()
  background.turn()
  if running and not background.gaze() then
    self.terminal:warn("The loop has ended: its policy is done, or its camera.\n")
  end
  services.poll()
  local kind, text =
    self.terminal:read(self.interpreter:prompt(), background.gaze() and RUNNING_WAIT_MS or IDLE_WAIT_MS)
  if kind == "T" then
    self.terminal:complete(self.interpreter:complete(text))
  elseif kind == "L" and terminal.is_farewell(text) and not self.interpreter.unfinished then
    return true
  elseif kind == "L" then
    self:enter(text)
  elseif kind == "E" and self.interpreter.unfinished then
    self.interpreter:report("the input ended within: " .. self.interpreter.unfinished:match("[^\n]*"))
  elseif kind == "O" then
    self.interpreter.unfinished = nil
  end
  return kind == "E"
end

---@return tectum.Status
function Repl:serve()
  while true do
    local was_running, was_typing = background.gaze(), self.terminal.is_reading
    local ok, outcome = xpcall(self.turn, interpreter.explain, self)
    if interrupts.clear() then
      self:halt()
      self.interpreter.unfinished = nil
      self.terminal:drop_line()
      if was_running or not (was_typing and self.terminal.is_reading) then
        self.terminal:warn(
          (self.terminal.is_reading and "" or "\n")
            .. "Interrupted. The head holds"
            .. (was_running and "; g:start() goes on.\n" or ".\n")
        )
      end
      if self.terminal.has_ended then
        return "incomplete"
      end
    elseif ok and outcome then
      return "ok"
    elseif statuses.is_interruption(outcome) then -- By SIGTERM.
      return "incomplete"
    elseif not ok then
      self.interpreter:report(outcome)
      if was_running and not background.gaze() then
        self.terminal:warn("The loop has stopped; g:start() goes on.\n")
      end
    end
  end
end

function Repl:close()
  self.terminal:close()
  self:halt()
  for g in pairs(self.gazes) do
    g:finish_recording()
  end
  if self.transcript.path then
    io.stderr:write("What you typed is in ", self.transcript.path, "\n")
  end
end

---@param options { rig: string?, set: string[] }
---@return tectum.Status
return function(options)
  secrets.learn({ text = "", arguments = {}, path = "", set = options.set })
  overrides.check_known(require("tectum.gaze.setup").schema)
  if options.rig then
    require("tectum.rig").select(options.rig)
  end
  local self = setmetatable({ gazes = setmetatable({}, { __mode = "k" }) }, Repl)
  services.add {
    adopt = function(g)
      self.gazes[g] = true
    end,
  }
  background.has_prompt = true
  rawset(_G, "T", T)
  rawset(_G, "g", T.gaze())
  self.terminal = terminal.open()
  self.transcript =
    transcript.new(options_as_typed(options), self.terminal.is_interactive and terminal.state_folder() or nil)
  self.interpreter = interpreter.new(self.terminal, {
    transcript = function(path)
      return self.transcript:save(path)
    end,
  })
  if self.terminal.is_interactive then
    help.names() -- Loads now what the first tab needs, which would cost a frame later.
    self.terminal:write(BANNER:format(base.version, options.rig and "the rig " .. options.rig or "the simulator"))
  end
  interrupts.catch("sigint")
  local ok, outcome = pcall(self.serve, self)
  self:close()
  if not ok then
    error(outcome, 0)
  end
  return outcome
end
