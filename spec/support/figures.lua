--- Results to draw, and ways to read a figure back.
local base = require("tectum.core.base")
local files = require("spec.support.files")
local results = require("tectum.results")
local figures = {}

--- Text that some format would take for markup, a formula or a command.
figures.LABELS = { "<b>x</b>", "=1+1", 'a,"b"', "50%_x", "$(x)", "a|b" }

--- Five noisy trials for each label, with a prism after saccade 20.
function figures.sweep()
  local random, rows, changes = base.generator(7), {}, {}
  for place, label in ipairs(figures.LABELS) do
    for seed = 1, 5 do
      for n = 1, 40 do
        local error = place + random(0, 50) / (1 + (n - 1) % 20)
        rows[#rows + 1] = { n = n, time = n / 3 + seed / 7, true_error = error, label = label, seed = seed, Zone = 0.5 }
      end
      changes[#changes + 1] =
        { n = 20, time = 7 + seed / 7, key = "prism", value = "flip_y", label = label, seed = seed }
    end
  end
  return results.new(rows, { "n" }, { axes = { "label", "seed" }, changes = changes })
end

--- The lines of text in an SVG, as they are escaped there.
function figures.words(path)
  local lines = {}
  for line in files.read(path):match("<desc>(.-)</desc>"):gmatch("[^\n]+") do
    lines[#lines + 1] = line
  end
  return lines
end

--- Saves a table in every format, a figure of every kind in every format, and a report of them. Returns their names.
function figures.save_all(folder)
  local T, figure = require("tectum"), require("tectum.figure")
  local sweep, names, listed = figures.sweep(), { "report.html" }, {}
  local function named(name, kind)
    local preview = name:find("pdf$") and name:gsub("pdf$", "svg") or nil
    names[#names + 1], listed[#listed + 1] = name, { path = name, kind = kind, preview = preview }
    return folder .. "/" .. name
  end
  for _, extension in ipairs({ "csv", "jsonl", "md", "tex" }) do
    sweep:save(named("rows." .. extension, "table"))
    sweep:summary({ "true_error", by = "label" }):save(named("summary." .. extension, "table"))
  end
  local image = T.image { width = 3, height = 2, format = "gray", data = "\0\50\100\150\200\250" }
  for _, extension in ipairs({ "svg", "pdf", "png" }) do
    local function file(name)
      return named(name .. "." .. extension, "figure")
    end
    sweep:plot { y = "true_error", by = "label", log = true, title = figures.LABELS[1], file = file("line") }
    if extension ~= "png" then -- Which takes longest, and shares all but the last step.
      sweep:plot { kind = "bar", x = "label", y = "true_error", file = file("bar") }
      sweep:where({ seed = 1 }):plot { kind = "scatter", x = "time", y = "true_error", file = file("scatter") }
      results.new({ { x = 0, y = 0 }, { x = 2, y = 1 } }):plot { kind = "scanpath", image = image, file = file("path") }
      figure.strip { pictures = { { image = image, caption = "$(x)" }, { image = image } }, file = file("strip") }
      T.learner({ "rodemann", width = 64, height = 48 }):plot { file = file("map") }
    end
  end
  local expectations, settings = {}, { ["learner.alpha"] = 0.8, Zone = ("long"):rep(60) }
  for i, label in ipairs(figures.LABELS) do
    expectations[i] = { name = label, value = i / 3, values = { 0.25, i }, operator = "<", limit = 1.5, passed = i < 5 }
  end
  require("tectum.report").write(folder, {
    name = "</title><b>x</b>",
    state = "failed",
    started = 1e9,
    seconds = 1.25,
    script = { path = "a b.lua", text = "</pre><script>document.title = 'ran'</script>" },
    rerun = { "tectum", "run", "a b.lua" },
    settings = settings,
    versions = { tectum = "1" },
    expectations = expectations,
    sweeps = {
      { axes = { label = figures.LABELS }, total = 6, failed = { { axes = { label = "<b>" }, error = "<b>" } } },
    },
    files = listed,
  })
  return names
end

return figures
