--- Ten thousand saccades with every fault on: the aim must not drift, nor the memory grow.
---
---     tectum run experiments/calibration/endurance.lua -- [SEEDS [PANORAMA...]]
local T = require("tectum")
local merge = require("tectum.tables").merge
local rigs = require("tectum.simulator.rigs")
local trials = require("trials")
local uv = require("luv")

---@param seed integer
---@return table camera
---@return table head
local function every_fault(seed)
  local camera, head = rigs.realistic(seed)
  return merge(camera, { faults = true }), merge(head, { faults = true })
end

---@return number
local function resident_mb()
  collectgarbage()
  return uv.resident_set_memory() / 2 ^ 20
end

local rows = trials.run(function(scene, seed)
  local g = trials.gaze(every_fault, scene, seed)
  local early = assert(g:run { saccades = 1100 }:where { n = T.range(100, 1100) }:median("true_error"))
  g:run { saccades = 900 }
  local memory = resident_mb()
  g:run { saccades = 7000 }
  local late = assert(g:run { saccades = 1000 }:median("true_error"))
  return {
    ["saccades 100-1,100: landing error, px"] = early,
    ["the last thousand: landing error, px"] = late,
    ["their difference, %"] = 100 * math.abs(late / early - 1),
    ["memory gained over the last 8,000, MB"] = resident_mb() - memory,
  }
end)

trials.judge(rows, "saccades 100-1,100: landing error, px", {})
trials.judge(rows, "the last thousand: landing error, px", {})
trials.judge(rows, "their difference, %", { worst = 10 })
trials.judge(rows, "memory gained over the last 8,000, MB", { worst = 16 }) -- The rows themselves take about 6.
