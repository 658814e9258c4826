local csv = require("tectum.csv")
local data = require("spec.support.data")
local files = require("spec.support.files")
local program = require("spec.support.program")
local results = require("tectum.results")

local function score(study)
  local folder, out = data.folder .. "fixations/" .. study, files.folder()
  finally(function()
    files.remove(out)
  end)
  local output, status = program.run(
    ".",
    "run",
    "experiments/viewing/score.lua",
    "--set",
    "model=viewing",
    "--",
    folder .. "/images",
    folder .. "/fixations.csv",
    out .. "/scores.csv"
  )
  assert.equal(0, status, output)
  return results.new((csv.read(out .. "/scores.csv", { "map", "nss", "shuffled_auc" }, { map = true })))
end

describe("on human fixations", function()
  it("the viewing model reaches an NSS of 1.75 on osie, where the center has a shuffled AUC of 0.5", function()
    local scores = score("osie")
    assert.is_true(scores:where({ map = "model" }):mean("nss") >= 1.75)
    assert.near(0.5, scores:where({ map = "center" }):mean("shuffled_auc"), 0.005)
  end)

  it("the viewing model reaches an NSS of 1.78 on scene", function()
    assert.is_true(score("scene"):where({ map = "model" }):mean("nss") >= 1.78)
  end)
end)
