--- Lets a signal end what was typed, wherever that has got to.
local core = require("tectum.core.interrupts")
local services = require("tectum.services")
local interrupts = { clear = core.clear, ignore = core.ignore }

local is_prepared = false

--- Lua 5.4 hooks each coroutine apart.
local function follow_coroutines()
  local resume = coroutine.resume
  local function back(...)
    core.enter()
    return ...
  end
  local function unwrap(ok, ...)
    if not ok then
      error((...), 0)
    end
    return ...
  end
  rawset(coroutine, "resume", function(thread, ...)
    core.enter(thread)
    return back(resume(thread, ...))
  end)
  rawset(coroutine, "wrap", function(body)
    local thread = coroutine.create(body)
    return function(...)
      return unwrap(coroutine.resume(thread, ...))
    end
  end)
end

--- From now on the signal raises an error in the user's code, and between two ticks, until `clear` is called.
---@param signal "sigint"|"sighup"|"sigusr1"
function interrupts.catch(signal)
  if not is_prepared then
    is_prepared = true
    services.add { poll = core.check }
    if not rawget(_G, "jit") then
      follow_coroutines()
    end
  end
  core.catch(signal)
end

return interrupts
