--- The live view: one page, served on loopback, that shows the gaze that ran last and takes a few commands.
local base = require("tectum.core.base")
local commands = require("tectum.live_view.commands")
local core = require("tectum.core.live_view")
local errors = require("tectum.errors")
local pace = require("tectum.simulator.pace")
local services = require("tectum.services")
local snapshot = require("tectum.live_view.snapshot")
local uv = require("luv")
local watch = require("tectum.live_view.watch")
local live_view = {}

local TOKEN_BYTES = 16
local SHORTEST_GAP_S = 1 / 45 -- Between snapshots: every frame at 30 Hz, and every other at 60.
local IDLE_AFTER_S = 0.25 -- With no frame for this long, the loop is not running.
local LONGEST_PAUSE_S = 1

---@class tectum.LiveView
---@field server any
---@field is_stopped boolean By a viewer. It holds for later gazes too.
---@field watches table<tectum.Watch, true> Weak, so that a gaze which the script has dropped lets go of its devices.
---@field shown { watch: tectum.Watch? } Weak too.
---@field private is_closed boolean?
---@field private has_news boolean? A frame or a command has come since the last snapshot.
---@field private published integer
---@field private published_s number
local View = {}
View.__index = View

---@param g tectum.Gaze
function View:adopt(g)
  local watched = watch.new(g)
  self.watches[watched], self.shown.watch, g.is_held = true, watched, self.is_stopped
  g:on("frame", function(frame)
    if not self.is_closed then
      if not g.camera.live then
        pace.sleep_until(math.min(watched:due_s(), base.clock() + LONGEST_PAUSE_S))
      end
      watched:add_frame(frame)
      watched:steer(self.is_stopped)
      self.shown.watch, self.has_news = watched, true
      self:publish(watched)
    end
  end)
end

--- Makes a snapshot only for a viewer that waits for one.
---@private
---@param watched tectum.Watch
function View:publish(watched)
  local now = base.clock()
  local is_due = now - self.published_s >= (self.has_news and SHORTEST_GAP_S or IDLE_AFTER_S)
  if is_due and self.server:is_wanted() and watched.g:frame() then
    self.published, self.published_s, self.has_news = self.published + 1, now, false
    watched:keep_picture(self.published)
    self.server:publish(snapshot.of(watched, self.is_stopped, now - watched.frame_s > IDLE_AFTER_S))
  end
end

--- A mistake in a command is the viewer's, and ends no run.
---@private
---@param text string
function View:obey(text)
  local ok, problem = pcall(commands.run, self, text) ---@type boolean, any
  local is_mistake = errors.kind_of(problem) == "usage"
  self.server:answer(not ok and (is_mistake and problem.message or "The command failed; see the terminal.") or nil)
  if not ok and not is_mistake then
    error(problem, 0)
  end
  self.has_news = true
end

function View:poll()
  local text = self.server:take_command()
  if text then
    self:obey(text)
  end
  local watched = self.shown.watch
  if watched and base.clock() - watched.frame_s > IDLE_AFTER_S then
    watched:catch_up(function()
      self:poll()
    end)
    watched:rest(self.is_stopped)
    self:publish(watched)
  end
end

function View:close()
  self.is_closed = true
  self.server:close()
  for watched in pairs(self.watches) do
    watched.g.is_held = false
  end
end

---@return string
local function new_token()
  local token = assert(uv.random(TOKEN_BYTES)):gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end)
  return token
end

--- Serves the page until the command ends, and prints its address on standard error. From now on, gazes on a
--- virtual clock run at real time.
---@param port integer? By default any free one.
---@param descriptor integer? Gets the address in place of standard error, which is a log, and is then closed.
---@return string url Whoever has it can see through the camera and move the head.
function live_view.serve(port, descriptor)
  local token = new_token()
  local server = core.open(port or 0, token)
  local self = setmetatable({
    server = server,
    watches = setmetatable({}, { __mode = "k" }),
    shown = setmetatable({}, { __mode = "v" }),
    is_stopped = false,
    published = 0,
    published_s = -math.huge,
  }, View)
  services.add {
    adopt = function(g)
      self:adopt(g)
    end,
    poll = function()
      self:poll()
    end,
    close = function()
      self:close()
    end,
  }
  port = server:port()
  local url = ("http://127.0.0.1:%d/%s/"):format(port, token)
  local template = "Live view: %s\nFrom another machine, first: ssh -N -L %d:127.0.0.1:%d %s\n"
  uv.fs_write(descriptor or 2, template:format(url, port, port, uv.os_gethostname()), -1)
  if descriptor then
    uv.fs_close(descriptor)
  end
  return url
end

return live_view
