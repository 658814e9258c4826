--- How the search experiments judge their figures.
local verdict = {}

local missed = {}

--- Prints a figure beside the least that it must be.
---@param name string
---@param value number?
---@param least number
function verdict.at_least(name, value, least)
  local holds = value ~= nil and value >= least
  print(("%-58s %6.3f (at least %.3f)  %s"):format(name, value or (0 / 0), least, holds and "ok" or "MISSED"))
  missed[#missed + 1] = not holds and name or nil
end

--- Fails the script if a figure was missed.
function verdict.conclude()
  assert(#missed == 0, "missed: " .. table.concat(missed, "; "))
end

return verdict
