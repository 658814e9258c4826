--- The command line. Each command is a module in tectum.commands, loaded when it is the one that runs.
local argparse = require("argparse")
local overrides = require("tectum.overrides")
local services = require("tectum.services")
local statuses = require("tectum.statuses")
local cli = {}

local EXIT = statuses.EXIT

---@param command any
local function add_set_option(command)
  command
    :option("--set", "Override a setting, such as learner.alpha=0.5, or narrow a sweep's axis.")
    :argname("KEY=VALUE")
    :count("*")
end

---@param command any
local function add_view_options(command)
  command:flag("--view", "Serve a live page on loopback, and run simulations and videos at real time.")
  command:option("--view-port", "The same on this port, in place of any free one."):argname("PORT")
end

---@return any
local function new_parser()
  local parser = argparse("tectum", "Active vision: a head that decides where to look, and learns to look there.")
  parser:usage("Usage: tectum [COMMAND ...]")
  parser:epilog("With no command, it opens the prompt. More: tectum help COMMAND, tectum help T, tectum help gaze.")
  parser:command_target("command"):require_command(false):help_max_width(100)

  local demo = parser:command("demo", "Run the closed loop on the simulator, and leave a report.")
  demo:option("--scene", "A photograph or 360-degree panorama to look at, in place of the room."):argname("PHOTO")
  demo:option("--out", "The folder to write to; by default a new one under runs/."):argname("DIR")
  add_set_option(demo)
  add_view_options(demo)

  local saliency = parser:command("saliency", "Write saliency maps for pictures, and overlays for videos.")
  saliency:argument("inputs", "Pictures, videos or folders of them."):argname("INPUT"):args("+")
  saliency:option("-o --out", "A folder; or for one input a file: .png, .npy, .mp4 or .csv."):argname("OUT"):count(1)
  add_set_option(saliency)

  local run = parser:command("run", "Run a Lua script.")
  run:argument("script", "The script. With --resume it may be left out."):argname("SCRIPT"):args("?")
  run:argument("arguments", "After --, the script's own arguments."):argname("ARG"):args("*")
  run:option("--rig", "Take the camera and head from this entry of rigs.lua."):argname("NAME")
  add_set_option(run)
  add_view_options(run)
  run:option("--view-address"):hidden(true):choices({ "3" }):convert(tonumber) -- From --detach: a descriptor.
  run:flag("--detach", "Return at once, and let the run outlive this terminal.")
  run:option("--out", "The run folder; by default a new one under runs/."):argname("DIR")
  run:option("-j --jobs", "How many trials run at once; by default one on every core."):argname("N")
  run:option("--resume", "Finish the run in this folder: only its missing trials run."):argname("DIR")
  run:option("--shard", "Run every Nth trial from the Ith, in a folder that the shards share."):argname("I/N")

  local repl = parser:command("repl", "Open a prompt with T and a gaze g. So does tectum alone.")
  repl:option("--rig", "Take the camera and head from this entry of rigs.lua."):argname("NAME")
  add_set_option(repl)
  add_view_options(repl)

  local attach = parser:command("attach", "Look into a running experiment: its status and settings.")
  attach:argument("run", "Its folder, if several are going."):argname("RUN"):args("?")
  attach:flag("--write", "Open a full prompt. What you type is logged, and marks the trial as touched.")

  local stop = parser:command("stop", "End a running experiment as Ctrl-C would; --resume finishes it.")
  stop:argument("run", "Its folder, if several are going."):argname("RUN"):args("?")

  local runs = parser:command("runs", "List the runs and their states.")
  runs:argument("folder", "Where to look; by default runs/."):argname("DIR"):args("?")
  runs:flag("--json", "Print JSON.")

  local show = parser:command("show", "Describe a run, and write its report anew.")
  show:argument("run", "A run folder."):argname("RUN")
  show:flag("--json", "Print JSON.")

  local doctor = parser:command("doctor", "List ports and cameras, check a rig, and say how to mend it.")
  doctor:option("--rig", "Open and check this entry of rigs.lua."):argname("NAME")
  doctor:flag("--move", "Move the head a little, to measure signs, latency, settling time and backlash.")

  parser:command("worker"):hidden(true):argument("folder")

  parser:command("annotations", "Print a file from which editors complete names and settings.")

  local help = parser:command("help", "Describe a command, a function, a part or a setting.")
  help
    :argument("name", "Such as run, T.gaze, g:look, rodemann or prism; T lists the functions.")
    :argname("NAME")
    :args("?")
  return parser
end

---@param words string[] The program's arguments.
---@return integer status
function cli.main(words)
  local parser = new_parser()
  local parsed, options = parser:pparse(words[1] and words or { "repl" })
  if not parsed then
    io.stderr:write("tectum: ", options, "\nTry 'tectum --help', or 'tectum COMMAND --help'.\n")
    return EXIT.usage
  elseif not options.command or (options.command == "help" and not options.name) then
    print(parser:get_help())
    return EXIT.ok
  elseif options.command == "help" then
    for _, command in ipairs(parser._commands) do
      options.usage = command._name == options.name and command:get_help() or options.usage
    end
  end
  local ok, outcome = xpcall(function()
    overrides.add(options.set or {})
    options.view = options.view or options.view_port ~= nil
    if options.view and not options.detach then
      require("tectum.live_view").serve(tonumber(options.view_port or 0) or options.view_port, options.view_address)
    end
    local outcome = require("tectum.commands." .. options.command)(options)
    if not outcome then
      overrides.check_used()
    end
    return outcome
  end, statuses.with_traceback)
  services.close()
  if ok then
    return EXIT[outcome or "ok"]
  end
  statuses.print(outcome)
  return EXIT[statuses.of(outcome)]
end

return cli
