--- The command line. Each command is a module in tectum.commands, loaded when it is the one that runs.
local argparse = require("argparse")
local errors = require("tectum.errors")
local overrides = require("tectum.overrides")
local cli = {}

local EXIT = { ok = 0, failed = 1, usage = 2, incomplete = 3 }

---@param command any
local function add_set_option(command)
  command:option("--set", "Override a setting, such as learner.alpha=0.5."):argname("KEY=VALUE"):count("*")
end

---@return any
local function new_parser()
  local parser = argparse("tectum", "Active vision: a head that decides where to look, and learns to look there.")
  parser:command_target("command"):require_command(false):help_max_width(100)

  local demo = parser:command("demo", "Run the closed loop on the simulator, and leave a video.")
  demo:option("--scene", "A photograph or 360-degree panorama to look at, in place of the room."):argname("PHOTO")
  demo:option("--out", "The folder to write to; by default a new one under runs/."):argname("DIR")
  add_set_option(demo)

  local saliency = parser:command("saliency", "Write saliency maps for pictures, and overlays for videos.")
  saliency:argument("inputs", "Pictures, videos or folders of them."):argname("INPUT"):args("+")
  saliency:option("-o --out", "A folder; or for one input a file: .png, .npy, .mp4 or .csv."):argname("OUT"):count(1)
  add_set_option(saliency)

  local run = parser:command("run", "Run a Lua script.")
  run:argument("script", "The script."):argname("SCRIPT")
  run:argument("arguments", "After --, the script's own arguments."):argname("ARG"):args("*")
  run:option("--rig", "Take the camera and head from this entry of rigs.lua."):argname("NAME")
  add_set_option(run)

  parser:command("help", "Describe a part or a setting."):argument("name"):argname("NAME"):args("?")
  return parser
end

--- Keeps the stack of an error that names no place of the user's, since that is all there is to go on.
---@param problem any
---@return any
local function with_traceback(problem)
  return errors.kind_of(problem) and problem
    or debug.traceback(tostring(problem), 2):gsub("\n[^\n]*%[tectum%]/tectum/commands/.*", "")
end

---@param words string[] The program's arguments.
---@return integer status
function cli.main(words)
  local parser = new_parser()
  local parsed, options = parser:pparse(words)
  if not parsed then
    io.stderr:write("tectum: ", options, "\nTry 'tectum --help', or 'tectum COMMAND --help'.\n")
    return EXIT.usage
  elseif not options.command or (options.command == "help" and not options.name) then
    print(parser:get_help() .. "\n\n" .. require("tectum.help").text())
    return EXIT.ok
  end
  local ok, outcome = xpcall(function()
    overrides.add(options.set or {})
    local outcome = require("tectum.commands." .. options.command)(options)
    overrides.check_used()
    return outcome
  end, with_traceback)
  if ok then
    return EXIT[outcome or "ok"]
  end
  io.stdout:flush()
  io.stderr:write("tectum: ", tostring(outcome), "\n")
  local err = errors.kind_of(outcome) and outcome or {}
  return err.incomplete and EXIT.incomplete or err.kind == "usage" and EXIT.usage or EXIT.failed
end

return cli
