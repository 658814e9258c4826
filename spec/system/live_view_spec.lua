-- The live view, as a person uses it in a browser.
local files = require("spec.support.files")
local runs = require("spec.support.runs")
local viewed = require("spec.support.viewed")

-- The head stays put until there is a target, and then looks at each winner.
local SCRIPT = [[
until_told(T.gaze{
  camera = { "sim", fov = 50 }, head = "sim", faults = false, learner = { "calibrated", fov = 50 },
  policy = function(g)
    local winner = g:wait("winner")
    return winner.channel == "topdown" and g:look(winner)
  end,
})]]

describe("the live view in Chromium", function()
  local scratch = runs.scratch(before_each, after_each)

  for _, device in ipairs({ "laptop", "phone" }) do
    it("turns the head to a click, follows a dragged target and refuses other sites, on a " .. device, function()
      local run = viewed.start(scratch, SCRIPT)
      local output, status = files.run({ "node", "spec/system/live_view.mjs", run.url, device })
      local rows = run:rows()
      assert.equal(0, status, output)
      assert.equal("click", rows[1].channel)
      assert.near(0, rows[1].true_error, 3)
      assert.equal("topdown", rows[#rows].channel)
      local keys = {}
      for position, change in ipairs(run:changes()) do
        keys[position] = change.key
      end
      assert.same({ "stopped", "look", "target", "topdown", "look", "stopped", "weights.color", "learn" }, keys)
    end)
  end
end)
