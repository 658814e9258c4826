--- Times tectum beside OpenCV: run.lua PEER_PROGRAM [NAME...], where a name selects the cases that begin with it.
--- The two take turns in short rounds on the same frames, so that a change in the machine's speed hits both.
local Peer = require("peer")
local T = require("tectum")
local base = require("tectum.core.base")
local cases = require("cases")
local errors = require("tectum.errors")
local results = require("tectum.results")
local stages = require("stages")
local uv = require("luv")

local ROUNDS, ROUND_SECONDS = 9, 0.04
local WARM_UP, MIN_FRAMES = 2, 9 -- Per round, as in the peer.

local function selected(wanted)
  local chosen, names = {}, {}
  for i, case in ipairs(cases) do
    names[i] = case.name
  end
  for _, name in ipairs(wanted) do
    local before = #chosen
    for _, case in ipairs(cases) do
      chosen[#chosen + 1] = case.name:sub(1, #name) == name and case or nil
    end
    if #chosen == before then
      errors.unknown("bench", "case", name, names)
    end
  end
  return #wanted > 0 and chosen or cases
end

--- Median milliseconds per frame over one round.
local function round(step, clip, clock)
  local rows, spent, steps = {}, 0, 0
  while #rows < MIN_FRAMES or spent < ROUND_SECONDS do
    local frame, start = clip[steps % #clip + 1], clock()
    step(frame)
    local seconds = clock() - start
    steps = steps + 1
    if steps > WARM_UP then
      rows[#rows + 1], spent = { ms = 1000 * seconds }, spent + seconds
    end
  end
  return (results.new(rows):median("ms"))
end

local function measure(program, case)
  local peer = Peer.start(program, case, ROUND_SECONDS)
  local step, rounds = case.prepare(peer.clip), {}
  for i = 1, ROUNDS do
    local ours = round(step, peer.clip, case.elapsed and T.clock or os.clock)
    rounds[i] = { ours = ours, theirs = peer:round(case.elapsed and "median_ms" or "cpu_ms") }
  end
  peer:close()
  local times = results.new(rounds)
  return times:median("ours"), times:median("theirs"), peer
end

local program = assert(table.remove(arg, 1), "usage: run.lua PEER_PROGRAM [NAME...]")
local chosen, version, staged_clip = selected(arg), nil, nil
print(("%-15s %-10s %-10s %10s %10s %7s"):format("case", "size", "peer", "tectum ms", "OpenCV ms", "ratio"))
for _, case in ipairs(chosen) do
  local ours, theirs, peer = measure(program, case)
  local size = case.width .. "x" .. case.height
  print(("%-15s %-10s %-10s %10.3f %10.3f %6.1fx"):format(case.name, size, case.peer, ours, theirs, theirs / ours))
  version, staged_clip = peer.version, case.stages and peer.clip or staged_clip
end
if staged_clip then
  stages.print(staged_clip)
end
local lua = jit and jit.version or _VERSION -- luacheck: read globals jit
print(("\n%s, %s, %s, OpenCV %s"):format(uv.cpu_info()[1].model, base.isa, lua, version))
print(("The median of %d alternating rounds. Processor time of one thread; for two, elapsed time."):format(ROUNDS))
