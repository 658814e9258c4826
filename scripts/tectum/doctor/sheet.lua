--- What `tectum doctor` prints: findings, and for each problem how to mend it.
local secrets = require("tectum.runs.secrets")
local sheet = {}

---@class tectum.DoctorSheet
---@field problems integer
local Sheet = {}
Sheet.__index = Sheet

---@return tectum.DoctorSheet
function sheet.new()
  return setmetatable({ problems = 0 }, Sheet)
end

---@param template string
---@param ... any
function Sheet.say(_, template, ...)
  print(secrets.hide(template:format(...)))
  io.stdout:flush()
end

---@param template string
---@param ... any
function Sheet:note(template, ...)
  self:say("  " .. template, ...)
end

---@param what string
---@param remedy string?
function Sheet:problem(what, remedy)
  self.problems = self.problems + 1
  self:note("PROBLEM  %s", what)
  if remedy then
    self:note("  To mend it: %s", remedy)
  end
end

return sheet
