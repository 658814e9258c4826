--- tectum demo: Rodemann et al.'s experiment, on the simulator.
local T = require("tectum")
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local overrides = require("tectum.overrides")
local paths = require("tectum.paths")

local SUMMED_UP = 10 -- Saccades at each end of a stage.
local STAGES = {
  { title = "From a random map", saccades = 100, prism = false },
  { title = "Image upside down", saccades = 50, prism = "flip_y" },
  { title = "Upright again", saccades = 50, prism = false },
}

--- A folder that holds no earlier demo.
---@param wanted string?
---@return string
local function new_folder(wanted)
  if wanted then
    if not paths.make_folder(wanted) and #paths.list(wanted) > 0 then
      errors.usage("demo: the folder '%s' is not empty; name a new one", wanted)
    end
    return wanted
  end
  local name = os.date("runs/%Y-%m-%d-%H%M%S-demo")
  local folder, count = name, 1
  while
    not paths.make_folder(folder --[[@as string]])
  do
    count = count + 1
    folder = name .. "-" .. count
  end
  return folder --[[@as string]]
end

---@param rows tectum.Results
---@param first integer
---@return string
local function median_error(rows, first)
  local median = rows:where { n = T.range(first, first + SUMMED_UP - 1) }:median("true_error")
  return median and base.format(median, 1) .. " px" or "-"
end

---@param options { scene: string?, out: string? }
return function(options)
  overrides.check_known(require("tectum.gaze.setup").schema)
  local settings = { camera = { "sim", scene = options.scene }, head = "sim" }
  T.gaze(settings) -- Refuses a bad scene or setting before a folder is made.
  local folder = new_folder(options.out)
  settings.record = { overlay = folder .. "/gaze.mp4" }
  local g = T.gaze(settings)

  local total, row_format = 0, "  %-20s %9s %12s %12s"
  for _, stage in ipairs(STAGES) do
    total = total + stage.saccades
  end
  print(
    ("A simulated head looks around %s. It picks its own targets, and learns to aim at them."):format(
      options.scene or "a room"
    )
  )
  print(("How far each target lands from the center of the image (median of %d saccades):\n"):format(SUMMED_UP))
  print(row_format:format("", "saccades", "at first", "at the end"))
  local stage, first = 1, 1
  g:on("saccade", function(row)
    if row.n == first + STAGES[stage].saccades - 1 then
      local rows = g:results(first)
      local at_first, at_the_end = median_error(rows, first), median_error(rows, row.n - SUMMED_UP + 1)
      print(row_format:format(STAGES[stage].title, first .. "-" .. row.n, at_first, at_the_end))
      stage, first = stage + 1, row.n + 1
      g:set { prism = (STAGES[stage] or {}).prism }
    end
  end)
  g:run { saccades = total }:save(folder .. "/saccades.csv")

  local status = g:status()
  print(
    ("\nIt learned from %d of %d saccades, in %.0f simulated seconds."):format(status.learned, total, status.seconds)
  )
  print(("What it saw:    %s/gaze.mp4\nEvery saccade:  %s/saccades.csv"):format(folder, folder))
end
