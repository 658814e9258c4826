--- Progress on standard error: a bar with the time left on a terminal, and a plain line now and then in a log.
local base = require("tectum.core.base")
local uv = require("luv")
local progress = {}

local BAR_WIDTH = 24
local CLEAR, UP = "\r\27[J", "\r\27[A"
local QUIET_S = { terminal = 0.2, log = 10 }

---@class tectum.Progress
---@field private title string
---@field private unit string
---@field private total number
---@field private done number
---@field private done_before number
---@field private started_s number
---@field private shown_s number
---@field private stepped_s number
---@field private on_terminal boolean
---@field private has_bar boolean?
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
---@param unit string Such as "trials".
---@param done number
---@param total number
---@param patience_s number? Work that is over by then shows nothing.
---@return tectum.Progress
function progress.new(title, unit, done, total, patience_s)
  local now = base.clock()
  return setmetatable({
    title = title,
    unit = unit,
    total = total,
    done = done,
    done_before = done,
    started_s = now,
    shown_s = now + (patience_s or 0),
    stepped_s = now,
    on_terminal = uv.guess_handle(2) == "tty" and os.getenv("TERM") ~= "dumb",
  }, Progress)
end

--- Prints a line that stays.
---@param text string
function Progress:say(text)
  io.stderr:write((self.has_bar and CLEAR or "") .. self.title .. ": " .. text .. "\n")
end

--- Such as "3 of 20 trials".
---@private
---@return string
function Progress:count()
  return ("%s of %s %s"):format(base.format(math.floor(self.done)), base.format(self.total), self.unit)
end

--- Call often. A log gets a line only when there is news.
function Progress:show()
  local now = base.clock()
  local is_due = now - self.shown_s >= (self.on_terminal and QUIET_S.terminal or QUIET_S.log)
  if not is_due or self.total == 0 or not self.on_terminal and self.stepped_s <= self.shown_s then
    return
  end
  self.shown_s, self.has_bar = now, self.on_terminal
  local text = self:count()
  if self.done > self.done_before then
    local each_s = (self.stepped_s - self.started_s) / (self.done - self.done_before)
    local left_s = math.max(0, each_s * (self.total - self.done) - (now - self.stepped_s))
    text = text .. ", " .. progress.duration(left_s) .. " left"
  end
  if self.on_terminal then
    local filled = math.floor(BAR_WIDTH * self.done / self.total)
    local bar = ("#"):rep(filled) .. ("-"):rep(BAR_WIDTH - filled)
    io.stderr:write(CLEAR .. ("\n%s [%s] %s"):format(self.title, bar, text) .. UP) -- The script prints above it.
  else
    self:say(text)
  end
end

---@param done number? By default one more.
function Progress:step(done)
  if done ~= self.done then
    self.done, self.stepped_s = math.min(done or self.done + 1, self.total), base.clock()
  end
  self:show()
end

function Progress:erase()
  io.stderr:write(self.has_bar and CLEAR or "")
end

function Progress:finish()
  self:say(self:count() .. " after " .. progress.duration(base.clock() - self.started_s))
end

return progress
