--- tectum show RUN
local expect = require("tectum.expect")
local json = require("tectum.json")
local markup = require("tectum.markup")
local paths = require("tectum.paths")
local plan = require("tectum.runs.plan")
local progress = require("tectum.runs.progress")
local statuses = require("tectum.statuses")
local summary = require("tectum.runs.summary")

local MAX_LISTED = 10

--- Prints a line for each of the first few items.
---@param items any[]
---@param line_of fun(item: any): string
local function print_some(items, line_of)
  for position = 1, math.min(#items, MAX_LISTED) do
    print("  " .. line_of(items[position]))
  end
  if #items > MAX_LISTED then
    print(("  and %d more"):format(#items - MAX_LISTED))
  end
end

---@param run table
local function print_run(run)
  local took = run.seconds and " after " .. progress.duration(run.seconds) or ""
  print(("%s: %s%s, started %s"):format(run.name, run.state, took, os.date("%Y-%m-%d %H:%M:%S", run.started)))
  if run.error then
    print("  " .. run.error:gsub("\n", "\n  "))
  end
  for _, verdict in ipairs(run.expectations) do
    print(expect.describe(verdict))
  end
  for _, note in ipairs(run.notes) do
    print("Note: " .. note)
  end
  for number, sweep in ipairs(run.sweeps) do
    print(("Sweep %d: %d of %d trials finished, with %d rows"):format(number, sweep.finished, sweep.total, sweep.rows))
    print_some(sweep.failed, function(failure)
      return ("trial %d (%s) failed: %s"):format(failure.trial, plan.label(failure.axes), failure.error:match("[^\n]*"))
    end)
  end
  print(("Report: %s/report.html"):format(run.folder))
  print_some(run.files, function(file)
    return run.folder .. "/" .. file.path .. (file.rows and (" (%d rows)"):format(file.rows) or "")
  end)
  print("To run it again, from " .. run.directory .. ": " .. markup.command_line(run.rerun))
  if run.resume then
    print("To finish it: " .. markup.command_line(run.resume))
  end
end

---@param options { run: string, json: boolean? }
return function(options)
  local root = options.run:gsub("(.)/+$", "%1")
  if not paths.is_folder(root) and paths.is_folder("runs/" .. root) then
    root = "runs/" .. root
  end
  local run = summary.read(root)
  local written, problem = pcall(summary.write_report, root, run)
  if not written then -- Someone else's folder, or a full disk: it can still be read.
    statuses.print(problem)
  end
  if options.json then
    print(json.encode(run))
  else
    print_run(run)
  end
end
