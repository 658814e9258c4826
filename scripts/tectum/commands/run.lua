--- tectum run SCRIPT [-- ARG...]
local errors = require("tectum.errors")
local overrides = require("tectum.overrides")
local tables = require("tectum.tables")

---@param options { script: string, arguments: string[], rig: string?, set: string[] }
return function(options)
  local file, problem = io.open(options.script)
  if not file then
    errors.usage("cannot open the script %s", problem)
  end
  assert(file):close()
  local chunk, slip = loadfile(options.script, "t")
  if not chunk then
    io.stderr:write("tectum: ", slip, "\n")
    return "failed"
  end
  if options.rig then
    require("tectum.rig").select(options.rig, options.script)
  end
  if #options.set > 0 then
    overrides.check_known(require("tectum.gaze.setup").schema)
  end
  local folder = options.script:match("^(.*)/") or "."
  package.path = folder .. "/?.lua;" .. package.path -- So that a script finds the modules beside it.
  rawset(_G, "arg", tables.merge(options.arguments, { [0] = options.script }))
  chunk(tables.unpack(options.arguments))
end
