--- tectum saliency INPUT... -o OUT
local T = require("tectum")
local attention = require("tectum.attention")
local errors = require("tectum.errors")
local outputs = require("tectum.commands.outputs")
local overrides = require("tectum.overrides")
local saliency = require("tectum.saliency")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local topdown = require("tectum.attention.topdown")

local truth = require("tectum.gaze.setup").schema.fields.truth
local OVERRIDABLE = settings.declare("saliency", tables.merge(attention.fields, { truth = truth }))

--- A .png shows the peak as white, so a map that is only noise would look like a finding: it is saved black.
---@param picture tectum.Image
---@param path string
---@param values table
local function save_map(picture, path, values)
  local cells = saliency.cells(picture, values)
  if not attention.would_fire(cells, values) then
    cells = cells * 0
  end
  topdown.of_picture(saliency.show(cells, picture), picture, values):save(path)
end

---@param camera tectum.Camera
---@param overlay string?
---@param scanpath string
local function save_gaze(camera, overlay, scanpath)
  local g = T.gaze { camera = camera, record = overlay and { overlay = overlay } }
  local ok, problem = pcall(g.run, g)
  if ok or g.done.frames > 0 then -- A video that is cut short still gives what it has.
    g:results():save(scanpath)
  end
  if not ok then
    error(problem, 0)
  end
end

---@param input string
---@param plan tectum.Outputs
---@param values table
local function process(input, plan, values)
  local camera = T.camera { "file", path = input }
  local files = plan:files_for(input, camera.still)
  if files.map then
    save_map(assert(camera:read()).image, files.map, values)
  else
    save_gaze(camera, files.overlay, files.scanpath)
  end
  camera:close()
  io.stderr:write(input, " -> ", table.concat(files, ", "), "\n")
end

---@param options { inputs: string[], out: string }
---@return string? outcome
return function(options)
  overrides.check_known(OVERRIDABLE)
  local values = attention.schema:resolve(overrides.apply(attention.overridable, {}))
  local plan, failures = outputs.plan(options.inputs, options.out), 0
  for _, input in ipairs(plan.inputs) do
    local ok, problem = pcall(process, input, plan, values)
    if not ok and errors.kind_of(problem) ~= "io" then
      error(problem, 0)
    elseif not ok then
      io.stderr:write("tectum: ", tostring(problem), "\n")
      failures = failures + 1
    end
  end
  if failures > 0 and #plan.inputs > 1 then
    io.stderr:write(("tectum: %d of %d inputs failed\n"):format(failures, #plan.inputs))
  end
  return failures > 0 and "failed" or nil
end
