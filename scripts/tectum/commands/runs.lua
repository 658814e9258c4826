--- tectum runs [DIR]
local json = require("tectum.json")
local paths = require("tectum.paths")
local progress = require("tectum.runs.progress")
local statuses = require("tectum.statuses")
local summary = require("tectum.runs.summary")
local errors = require("tectum.errors")

--- The runs in a folder, oldest first. One that cannot be read is named, and the others are still listed.
---@param parent string
---@return table[]
local function find_runs(parent)
  local runs = {}
  for _, name in ipairs(paths.is_folder(parent) and paths.list(parent) or {}) do
    local path = parent:gsub("/+$", "") .. "/" .. name
    if paths.identity(path .. "/run.json") then
      local ok, run = pcall(summary.brief, path)
      if ok then
        runs[#runs + 1] = run
      else
        statuses.print(run)
      end
    end
  end
  table.sort(runs, function(a, b)
    return a.started < b.started or a.started == b.started and a.folder < b.folder
  end)
  return runs
end

---@param options { folder: string?, json: boolean? }
return function(options)
  if options.folder and not paths.is_folder(options.folder) then
    errors.usage("runs: there is no folder '%s'", options.folder)
  end
  local parent = options.folder or "runs"
  local runs = paths.identity(parent .. "/run.json") and { (summary.brief(parent)) } or find_runs(parent)
  if options.json then
    return print(json.encode(runs))
  elseif #runs == 0 then
    io.stderr:write(("There are no runs in '%s'; `tectum run SCRIPT` makes one.\n"):format(parent))
  end
  for _, run in ipairs(runs) do
    local took = run.seconds and progress.duration(run.seconds) or ""
    print(("%s  %-11s %12s  %s"):format(os.date("%Y-%m-%d %H:%M", run.started), run.state, took, run.folder))
  end
end
