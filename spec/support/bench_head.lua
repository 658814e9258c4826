--- One emulated head for each test of a protocol's spec.
local T = require("tectum")
local busted = require("busted")
local emulator = require("spec.support.emulator")
local tables = require("tectum.tables")

local Bench = {}
Bench.__index = Bench

--- Powers the device up, in place of any other. `options` are the emulator's.
function Bench:power(options)
  self:clear()
  self.emulator = emulator.start(tables.merge({ protocol = self.described[1] }, options))
  return self.emulator
end

--- Opens the head, in place of any other. `axis` goes to both axes.
function Bench:open(keys, axis)
  self:close()
  local given = tables.merge(self.described, { device = self.emulator.device }, keys)
  given.pan = tables.merge({ min = -40, max = 40, speed = 600 }, axis, given.pan)
  given.tilt = tables.merge({ min = -20, max = 20, speed = 600 }, axis, given.tilt)
  self.head = T.head(given)
  return self.head
end

--- Moves and waits, and checks both the motors and what the head reports.
function Bench:assert_reaches(pan, tilt)
  self.head:move { pan = pan, tilt = tilt }
  self.head:wait()
  local pose, state = self.head:pose(), self.emulator:state()
  for name, expected in pairs { pan = pan, tilt = tilt } do
    busted.assert.near(expected, pose[name], self.step)
    busted.assert.near(expected, state[name].angle, self.step)
  end
end

--- Checks that a method of the bench, or else of the head, fails for a cause and with some words.
function Bench:assert_fails(cause, words, method, ...)
  local owner = self[method] and self or self.head
  local ok, problem = pcall(owner[method], owner, ...)
  busted.assert(not ok, "it did not fail")
  busted.assert.matches(words, tostring(problem), 1, true)
  busted.assert.equal(cause, problem.cause or problem.kind)
end

--- Reads the pose for long enough that something which has just been sent must be noticed.
function Bench:watch()
  local deadline = T.clock() + 20
  while T.clock() < deadline do
    self.head:pose()
  end
end

function Bench:close()
  if self.head then
    self.head:close()
  end
  self.head = nil
end

function Bench:clear()
  self:close()
  if self.emulator then
    self.emulator:close()
  end
  self.emulator = nil
end

--- Call it inside `describe`. `step` is degrees a count.
return function(described, step)
  local bench = setmetatable({ described = described, step = step }, Bench)
  busted.after_each(function()
    bench:clear()
  end)
  return bench
end
