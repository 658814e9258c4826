--- All that a viewer can do. A command is a JSON object with a `command` and that command's values.
local channel = require("tectum.channel")
local errors = require("tectum.errors")
local json = require("tectum.json")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local targets = require("tectum.target")
local commands = {}

local MAX_PX = 1e5

---@type tectum.Setting
local PICTURE = { type = "integer", min = 1, max = 2 ^ 53, required = true, help = "The number of a snapshot." }
---@type tectum.Setting
local PX = { type = "number", min = 0, max = MAX_PX, required = true, help = "In px of the camera's image." }

---@param watched tectum.Watch
---@param values { x: number, y: number }
local function check_inside(watched, values)
  local size = watched.g.size
  if values.x > size.width - 1 or values.y > size.height - 1 then
    errors.usage("view: x = %s, y = %s is outside the %sx%s image", values.x, values.y, size.width, size.height)
  end
end

---@return string[]
local function settable()
  local names = { "learn", "topdown" }
  for _, name in ipairs(tables.keys(channel.weights)) do
    names[#names + 1] = "weights." .. name
  end
  return names
end

---@param live tectum.LiveView
---@param g tectum.Gaze
---@param is_stopped boolean
local function set_stopped(live, g, is_stopped)
  if live.is_stopped ~= is_stopped then
    live.is_stopped = is_stopped
    g.history:add_change(g, "stopped", is_stopped)
    local news = is_stopped and "has stopped the head; it stays until Resume is pressed there"
      or "has let the head go on"
    io.stderr:write("tectum: the live view ", news, "\n")
  end
end

---@class tectum.ViewCommand
---@field fields table<string, tectum.Setting>
---@field run fun(watched: tectum.Watch, values: table, live: tectum.LiveView)

---@type table<string, tectum.ViewCommand>
local COMMANDS = {
  pin = {
    fields = { picture = PICTURE },
    run = function(watched, values)
      watched:pin(values.picture)
    end,
  },
  look = {
    fields = { picture = PICTURE, x = PX, y = PX },
    run = function(watched, values)
      local g, point = watched.g, { x = values.x, y = values.y }
      if not g.head then
        errors.usage("view: this gaze has no head to turn")
      end
      check_inside(watched, point)
      watched:look(point, assert(watched:pin(values.picture).pose))
      g.history:add_change(g, "look", point)
    end,
  },
  target = {
    fields = { picture = PICTURE, x = PX, y = PX, width = PX, height = PX },
    run = function(watched, values)
      check_inside(watched, values)
      watched:set { target = targets.new(watched:pin(values.picture).image, values) }
    end,
  },
  forget = {
    fields = {},
    run = function(watched)
      watched:set { target = false }
    end,
  },
  set = {
    fields = {
      name = { type = "string", required = true, help = "learn, topdown or a channel's weight." },
      value = { type = "any", required = true, help = "As the setting takes it." },
    },
    run = function(watched, values)
      if not tables.find(settable(), values.name) then
        errors.unknown("view", "setting", values.name, settable())
      end
      watched:set { [values.name] = values.value }
    end,
  },
  stop = {
    fields = {},
    run = function(watched, _, live)
      set_stopped(live, watched.g, true)
      for each in pairs(live.watches) do
        each:halt()
      end
    end,
  },
  resume = {
    fields = {},
    run = function(watched, _, live)
      set_stopped(live, watched.g, false)
    end,
  },
}

--- Carries out a command, or raises and changes nothing.
---@param live tectum.LiveView
---@param text string
function commands.run(live, text)
  local given, problem = json.decode(text)
  if not given then
    return errors.usage("view: cannot read the command: %s", problem)
  end
  local name, watched = given.command, live.shown.watch
  if not COMMANDS[name] then
    errors.unknown("view", "command", name, tables.keys(COMMANDS))
  end
  if not watched then
    return errors.usage("view: the script has no gaze at the moment")
  end
  given.command = nil
  COMMANDS[name].run(watched, settings.declare("view: " .. name, COMMANDS[name].fields):resolve(given), live)
end

return commands
