--- A program on a real pseudo-terminal, which script(1) provides.
local markup = require("tectum.markup")
local uv = require("luv")
local terminal = {}

local PATIENCE_S = 60

local Terminal = {}
Terminal.__index = Terminal

--- Its history, transcripts and sockets stay in `folder`.
function terminal.open(folder, words)
  local self = setmetatable({ input = uv.new_pipe(false), output = uv.new_pipe(false), text = "", seen = 0 }, Terminal)
  local settings = { "env", "-u", "LUA_CPATH", "TERM=xterm", "XDG_STATE_HOME=" .. folder, "TMPDIR=" .. folder }
  local command = "stty cols 100 rows 40; exec " .. markup.command_line(settings) .. " " .. markup.command_line(words)
  local options = { args = { "-qefc", command, "/dev/null" }, cwd = folder, stdio = { self.input, self.output, 2 } }
  self.process = assert(uv.spawn("script", options, function(status)
    self.status = status
  end))
  self.output:read_start(function(_, more)
    self.text, self.has_ended = self.text .. (more or ""):gsub("\r", ""), not more
  end)
  return self
end

function Terminal:await(what, condition)
  local deadline = uv.hrtime() + PATIENCE_S * 1e9
  while not condition() do
    assert(uv.hrtime() < deadline, "no " .. what .. " in:\n" .. self.text:sub(self.seen + 1):sub(-2000))
    uv.run("nowait")
    uv.sleep(1)
  end
end

--- Waits for a pattern after the last one that was found. Returns the text up to its end.
function Terminal:expect(pattern)
  local last
  self:await(pattern, function()
    last = select(2, self.text:find(pattern, self.seen + 1))
    assert(last or not self.has_ended, "it ended with no " .. pattern .. " in:\n" .. self.text:sub(self.seen + 1))
    return last
  end)
  local text = self.text:sub(self.seen + 1, last)
  self.seen = last
  return text
end

--- Waits until the editor asks for a line, and returns what came before.
function Terminal:prompt()
  return (self:expect("\27%[%?2004h[>?]+ "):gsub("\27%[%?2004h[>?]+ $", ""))
end

function Terminal:type(keys)
  self.input:write(keys)
  return self
end

--- Types a line at a prompt that is waiting. Returns the answer, once the next prompt is there.
function Terminal:ask(line)
  self:type(line .. "\r"):expect("\27%[%?2004l")
  return (self:prompt():gsub("\n$", ""))
end

--- Returns the exit status.
function Terminal:finish()
  self:await("exit", function()
    return self.status and self.has_ended
  end)
  return self.status
end

--- As when ssh is lost: the program gets a hangup.
function Terminal:close()
  if not self.process:is_closing() then
    if not self.status then
      self.process:kill("sigkill")
    end
    self:finish()
    for _, handle in ipairs({ self.input, self.output, self.process }) do
      handle:close()
    end
    uv.run("nowait")
  end
end

return terminal
