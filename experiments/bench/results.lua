-- Times summaries, plots and exports of up to a million rows. If they are linear, the time per row stays level.
local T = require("tectum")
local results = require("tectum.results")
local uv = require("luv")

local SIZES, SEEDS, LEARNERS = { 10000, 100000, 1000000 }, 20, { "rodemann", "geometric" }
local folder = assert(uv.fs_mkdtemp(uv.os_tmpdir() .. "/tectum-bench.XXXXXX"))
local svg, csv = folder .. "/figure.svg", folder .. "/rows.csv"

local JOBS = {
  { name = "summary", method = "summary", given = { "true_error", by = "learner" } },
  { name = "line plot", method = "plot", given = { y = "true_error", by = "learner", file = svg } },
  {
    name = "scatter plot",
    method = "plot",
    given = { kind = "scatter", y = "true_error", by = "learner", file = svg },
  },
  { name = "save as CSV", method = "save", given = csv },
}

local function sweep(size)
  local rows = {}
  for _, learner in ipairs(LEARNERS) do
    for seed = 1, SEEDS do
      for n = 1, size / SEEDS / #LEARNERS do
        rows[#rows + 1] = { n = n, learner = learner, seed = seed, true_error = T.random(0, 1 + 100 / n) }
      end
    end
  end
  return results.new(rows, { "n" }, { axes = { "learner", "seed" } })
end

--- Seconds, and bytes allocated. With the collector stopped, those are an upper bound on the memory needed.
local function measure(job, rows)
  collectgarbage()
  collectgarbage("stop")
  local start, before_kib = T.clock(), collectgarbage("count")
  rows[job.method](rows, job.given)
  local seconds, bytes = T.clock() - start, 1024 * (collectgarbage("count") - before_kib)
  collectgarbage("restart")
  return seconds, bytes
end

sweep(SIZES[1]):plot(JOBS[2].given) -- Loads cairo and the font.
print(("%-13s %8s %8s %7s %10s"):format("job", "rows", "seconds", "us/row", "bytes/row"))
for _, size in ipairs(SIZES) do
  local rows = sweep(size)
  for _, job in ipairs(JOBS) do
    local seconds, bytes = measure(job, rows)
    print(("%-13s %8d %8.3f %7.2f %10.0f"):format(job.name, size, seconds, 1e6 * seconds / size, bytes / size))
  end
end
os.remove(svg)
os.remove(csv)
os.remove(folder)
