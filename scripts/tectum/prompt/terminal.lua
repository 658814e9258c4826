--- Where a prompt's lines come from and its answers go: the line editor on a terminal, or else plain pipes.
local editor = require("tectum.core.editor")
local packets = require("tectum.core.packets")
local paths = require("tectum.paths")
local uv = require("luv")
local terminal = {}

local PACKET_BYTES = 65536

--- The kinds are those of drivers/editor/editor.h.
---@alias tectum.InputKind "L"|"T"|"X"|"E"|"O"

---@class tectum.Terminal: tectum.Console
---@field is_interactive boolean
---@field package editor any
---@field package socket integer
---@field is_reading boolean? A line is being typed.
---@field private unread string
---@field has_ended boolean? The pipe.
local Terminal = {}
Terminal.__index = Terminal

--- The folder for the history and the transcripts, which is made; nil if it cannot be.
---@return string?
function terminal.state_folder()
  local folder = (os.getenv("XDG_STATE_HOME") or (uv.os_homedir() or "") .. "/.local/state") .. "/tectum"
  return pcall(paths.make_folder, folder) and uv.fs_chmod(folder, tonumber("700", 8)) and folder or nil
end

--- Whether a line asks to leave.
---@param line string
---@return boolean
function terminal.is_farewell(line)
  local word = line:match("^%s*(%a+)[%s()]*$")
  return word == "exit" or word == "quit"
end

---@return tectum.Terminal
function terminal.open()
  local self = setmetatable({ unread = "", socket = 0 }, Terminal)
  self.is_interactive = uv.guess_handle(0) == "tty" and uv.guess_handle(1) == "tty"
  if self.is_interactive then
    local folder = terminal.state_folder()
    self.editor, self.socket = editor.open(folder and folder .. "/history" or "")
  end
  return self
end

---@return tectum.Screen?
function Terminal.screen()
  local columns, rows = editor.size()
  return columns and { columns = columns, rows = rows }
end

---@param text string
function Terminal:write(text)
  if not (self.is_reading and #text < PACKET_BYTES and packets.send(self.socket, "S" .. text)) then
    io.stdout:write(text)
    io.stdout:flush()
  end
end

---@param text string
function Terminal:warn(text)
  if self.is_reading then
    self:write(text)
  else
    io.stdout:flush()
    io.stderr:write(text)
  end
end

---@private
---@param wait_ms integer
---@return tectum.InputKind?
---@return string?
function Terminal:read_pipe(wait_ms)
  if not self.unread:find("\n") and not self.has_ended and packets.wait(0, wait_ms) then
    local more = uv.fs_read(0, 4096, -1) or ""
    self.has_ended = more == ""
    self.unread = self.unread .. (self.has_ended and self.unread ~= "" and "\n" or more)
  end
  local line, rest = self.unread:match("^([^\n]*)\n(.*)$")
  self.unread = rest or self.unread
  return line and "L" or self.has_ended and "E" or nil, line and line:gsub("\r$", "")
end

--- The next thing that the user does; nil if nothing comes in time.
---@param prompt string
---@param wait_ms integer
---@return tectum.InputKind?
---@return string text
function Terminal:read(prompt, wait_ms)
  if not self.is_interactive then
    local kind, line = self:read_pipe(wait_ms)
    return kind, line or ""
  elseif not self.is_reading then
    io.stdout:flush()
    self.is_reading = packets.send(self.socket, "P" .. prompt)
  end
  if not packets.wait(self.socket, wait_ms) then
    return nil, ""
  end
  local packet = uv.fs_read(self.socket, PACKET_BYTES, -1) or ""
  local kind = packet == "" and "E" or packet:sub(1, 1)
  self.is_reading = kind == "T"
  if kind == "O" then
    self:warn("error: the line is longer than 64 KiB; put it in a file, and use dofile\n")
  end
  return kind, packet:sub(2)
end

--- Answers a "T".
---@param answer string
function Terminal:complete(answer)
  packets.send(self.socket, "T" .. answer:sub(1, PACKET_BYTES - 1))
end

--- Drops the line being typed; and, as a terminal does at Ctrl-C, the input that is waiting in a pipe.
function Terminal:drop_line()
  while not self.is_interactive and not self.has_ended and packets.wait(0, 0) do
    self.has_ended = (uv.fs_read(0, PACKET_BYTES, -1) or "") == ""
  end
  self.unread = ""
  if self.is_reading then
    packets.send(self.socket, "X")
  end
end

function Terminal:close()
  self.is_reading = false
  if self.editor then
    self.editor:close()
  end
end

return terminal
