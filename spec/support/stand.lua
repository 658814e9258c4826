--- A test stand: an emulator and a head on it, which are closed after each test.
local T = require("tectum")
local busted = require("busted")
local emulator = require("spec.support.emulator")
local tables = require("tectum.tables")
local stand = {}

local Stand = {}
Stand.__index = Stand

--- Call inside `describe`.
function stand.new(protocol)
  local self = setmetatable({ protocol = protocol, opened = {} }, Stand)
  busted.after_each(function()
    while self.opened[1] do
      table.remove(self.opened):close()
    end
  end)
  return self
end

function Stand:keep(closable)
  table.insert(self.opened, closable)
  return closable
end

function Stand:emulate(options)
  self.emulator = self:keep(emulator.start(tables.merge({ protocol = self.protocol }, options)))
  return self.emulator
end

--- `axis` goes to both axes.
function Stand:described(keys, axis)
  local given = tables.merge({ self.protocol, device = self.emulator.device }, keys)
  given.pan = tables.merge({ min = -60, max = 60, speed = 500 }, axis, given.pan)
  given.tilt = tables.merge({ min = -50, max = 50, speed = 500 }, axis, given.tilt)
  return given
end

function Stand:open(keys, axis)
  return self:keep(T.head(self:described(keys, axis)))
end

--- Returns the error, which must have that cause and pattern.
function stand.assert_fails(cause, pattern, action, ...)
  local ok, problem = pcall(action, ...)
  assert(not ok, "it did not fail")
  assert(type(problem) == "table" and problem.cause == cause and problem.message:find(pattern), tostring(problem))
  return problem
end

--- A test that needs a short `timeout` to be quick. A busy machine can hold a reply up for longer, which looks like a
--- fault of the line, so the test is judged by a much longer timeout if it fails with a short one.
function stand.it_hurried(name, timeout, test)
  busted.it(name, function()
    if not (pcall(test, timeout) or pcall(test, 6 * timeout)) then
      test(36 * timeout)
    end
  end)
end

--- "FF 01" as bytes.
function stand.bytes(hex)
  return (hex:gsub("(%x%x)%s*", function(digits)
    return string.char(tonumber(digits, 16))
  end))
end

return stand
