--- g:start(): the loop goes on in real time, whenever the prompt is idle or the script waits. One gaze runs at a time.
local base = require("tectum.core.base")
local loop = require("tectum.gaze.loop")
local services = require("tectum.services")

---@class tectum.Background
---@field has_prompt boolean?
local background = {}

local latest ---@type tectum.Gaze?
local tended_s = -math.huge

--- The gaze that has been started, and not stopped.
---@return tectum.Gaze?
function background.gaze()
  return latest and latest.started and latest or nil
end

---@param g tectum.Gaze
local function warn_if_never_run(g)
  local frames = g.done.frames
  services.add {
    close = function()
      if g.started and g.done.frames == frames then
        io.stderr:write(
          "tectum: the script ended right after g:start(); follow it with g:wait(seconds), or use g:run()\n"
        )
      end
    end,
  }
end

---@param g tectum.Gaze
function background.start(g)
  local other = background.gaze()
  if other and other ~= g then
    other:stop()
  end
  if latest ~= g and not background.has_prompt then
    warn_if_never_run(g)
  end
  latest, g.started, g.stopped = g, true, false
end

--- Takes the next frame, if it is due.
function background.turn()
  local g = background.gaze()
  if g then
    if base.clock() - tended_s > loop.STALE_AFTER_S then
      loop.catch_up(g)
    end
    if loop.is_due(g) then
      loop.step(g)
    end
    tended_s = base.clock()
  end
end

return background
