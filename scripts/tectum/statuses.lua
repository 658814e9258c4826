--- How a command ends: its exit status, and what an error says about it.
local errors = require("tectum.errors")
local statuses = {}

---@alias tectum.Status "ok"|"failed"|"usage"|"incomplete"

statuses.EXIT = { ok = 0, failed = 1, usage = 2, incomplete = 3 }

---@param problem any
---@return tectum.Status
function statuses.of(problem)
  local kind = errors.kind_of(problem)
  if kind and (problem.incomplete or kind == "device") then
    return "incomplete"
  end
  return kind == "usage" and "usage" or "failed"
end

--- Whether it is the error that SIGINT or SIGTERM raises.
---@param problem any
---@return boolean
function statuses.is_interruption(problem)
  return errors.kind_of(problem) == "timeout" and problem.cause == "interrupted"
end

--- Raises an error that came from elsewhere as text, and so names its own place.
---@param wanted tectum.Status
---@param message string
function statuses.raise(wanted, message)
  local err = errors.new(wanted == "usage" and "usage" or wanted == "incomplete" and "timeout" or "io", message)
  err.place, err.incomplete = nil, wanted == "incomplete"
  error(err)
end

--- For xpcall. Keeps the user's part of the stack, unless the error is ours and so names their line.
---@param problem any
---@return any
function statuses.with_traceback(problem)
  return errors.kind_of(problem) and problem
    or debug.traceback(tostring(problem), 2):gsub("\n[^\n]*%[tectum%]/tectum/runs/.*", "")
end

---@param problem any
function statuses.print(problem)
  io.stdout:flush()
  io.stderr:write("tectum: " .. require("tectum.runs.secrets").hide(tostring(problem)) .. "\n")
end

return statuses
