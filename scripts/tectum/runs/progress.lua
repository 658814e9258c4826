--- Progress on standard error: a bar with the time left on a terminal, and a plain line now and then in a log.
local base = require("tectum.core.base")
local uv = require("luv")
local progress = {}

local BAR_WIDTH = 24
local QUIET_S = { terminal = 0.2, log = 10 }

---@class tectum.Progress
---@field private title string
---@field private total integer
---@field private done integer
---@field private done_before integer
---@field private started_s number
---@field private shown_s number
---@field private stepped_s number
---@field private on_terminal boolean
local Progress = {}
Progress.__index = Progress

--- Such as "4.2 s", "3 min 05 s" or "2 h 10 min".
---@param seconds number
---@return string
function progress.duration(seconds)
  if seconds < 60 then
    return base.format(seconds, seconds < 10 and 1 or 0) .. " s"
  end
  local template, count = "%d min %02d s", math.floor(seconds)
  if seconds >= 3600 then
    template, count = "%d h %02d min", math.floor(seconds / 60)
  end
  return template:format(math.floor(count / 60), count % 60)
end

---@param title string
---@param done integer
---@param total integer
---@return tectum.Progress
function progress.new(title, done, total)
  local now = base.clock()
  return setmetatable({
    title = title,
    total = total,
    done = done,
    done_before = done,
    started_s = now,
    shown_s = now,
    stepped_s = now,
    on_terminal = uv.guess_handle(2) == "tty" and os.getenv("TERM") ~= "dumb",
  }, Progress)
end

--- Prints a line that stays.
---@param text string
function Progress:say(text)
  io.stderr:write((self.on_terminal and "\r\27[K" or "") .. self.title .. ": " .. text .. "\n")
end

--- Call often. A log gets a line only when there is news.
function Progress:show()
  local now = base.clock()
  local is_due = now - self.shown_s >= (self.on_terminal and QUIET_S.terminal or QUIET_S.log)
  if not is_due or not self.on_terminal and self.stepped_s <= self.shown_s then
    return
  end
  self.shown_s = now
  local text = ("%d of %d trials"):format(self.done, self.total)
  if self.done > self.done_before then
    local each_s = (self.stepped_s - self.started_s) / (self.done - self.done_before)
    local left_s = math.max(0, each_s * (self.total - self.done) - (now - self.stepped_s))
    text = text .. ", " .. progress.duration(left_s) .. " left"
  end
  if self.on_terminal then
    local filled = math.floor(BAR_WIDTH * self.done / self.total)
    local bar = ("#"):rep(filled) .. ("-"):rep(BAR_WIDTH - filled)
    io.stderr:write(("\r\27[K%s [%s] %s\r"):format(self.title, bar, text))
  else
    self:say(text)
  end
end

function Progress:step()
  self.done, self.stepped_s = self.done + 1, base.clock()
  self:show()
end

function Progress:finish()
  self:say(("%d of %d trials after %s"):format(self.done, self.total, progress.duration(base.clock() - self.started_s)))
end

return progress
