--- Times the simulated loop, and what a run adds to it. It starts the program of the same Lua from $TECTUM_BUILD.
local T = require("tectum")
local results = require("tectum.results")
local uv = require("luv")

local ROUNDS = 3
local LOOP_SECONDS = 30

local SACCADES = [[
  T.sweep({ seed = T.range(4) }, function(p)
    return T.gaze { seed = p.seed }:run { saccades = 50 }
  end)]]

local ROWS = [[
  local results = T.sweep({ k = T.range(tonumber(arg[1])) }, function()
    local rows = {}
    for n = 1, tonumber(arg[2]) do
      rows[n] = { n = n, error = T.random() }
    end
    return rows
  end)
  if arg[3] then
    results:summary("error")
    results:plot { x = "n", y = "error", file = "rows.png" }
  end
  local file = assert(io.open("peak", "w"))
  file:write(require("luv").getrusage().maxrss / 1024)
  file:close()]]

local build = assert(uv.fs_realpath(os.getenv("TECTUM_BUILD") or "build"))
local program = build .. (rawget(_G, "jit") and "/bin/tectum-jit" or "/bin/tectum")
local scratch = assert(uv.fs_mkdtemp(uv.os_tmpdir() .. "/tectum-bench.XXXXXX"))

--- Runs a program in the scratch folder, and returns the seconds that it took.
local function execute(command, arguments)
  local start, status = T.clock(), nil
  local handle ---@type any
  handle = assert(uv.spawn(command, { args = arguments, cwd = scratch }, function(code, signal)
    status = code + signal
    handle:close()
  end))
  uv.run()
  assert(status == 0, command .. " failed in " .. scratch)
  return T.clock() - start
end

local function run(source, ...)
  local file = assert(io.open(scratch .. "/script.lua", "w"))
  file:write('local T = require("tectum")\n', source)
  file:close()
  return execute(program, { "run", "script.lua", ... })
end

local function median_of(rounds, measure)
  local rows = {}
  for round = 1, rounds do
    rows[round] = { value = measure() }
  end
  return (results.new(rows):median("value"))
end

local function real_time_factor()
  local start = T.clock()
  T.gaze():run { seconds = LOOP_SECONDS }
  return LOOP_SECONDS / (T.clock() - start)
end

local function jobs_ratio()
  return run(SACCADES, "-j", "1") / run(SACCADES, "-j", "2")
end

local function empty_script_ms()
  return 1000 * run("")
end

local function show(title, template, ...)
  print(("%-49s" .. template):format(title, ...))
end

show("The simulated loop at 348x256, one core", "%.1fx real time", median_of(ROUNDS, real_time_factor))
show("Two jobs against one, 4 trials of 50 saccades", "%.2fx", median_of(ROUNDS, jobs_ratio))
show("An empty script", "%.0f ms", median_of(7 * ROUNDS, empty_script_ms))
show("10,000 trials of one row", "%.2f s", run(ROWS, "--", "10000", "1"))
for _, thousands in ipairs({ 250, 500, 1000 }) do
  local seconds = run(ROWS, "--", tostring(thousands), "1000", "plot")
  local peak = io.lines(scratch .. "/peak")()
  show(("%d thousand rows, summarized and plotted"):format(thousands), "%.1f s, %.0f MB", seconds, tonumber(peak))
end
execute("rm", { "-r", scratch })
