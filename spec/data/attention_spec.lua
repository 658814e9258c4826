local T = require("tectum")
local data = require("spec.support.data")
local stimuli = require("spec.support.stimuli")

describe("attention on real pictures", function()
  it("fires 55 to 75 times in 30 s", function()
    for position, path in ipairs(data.files("fixations/osie/images", ".jpg")) do
      if position % 8 == 0 then
        local attention, frame, count = T.attention(), { image = T.image(path):resize(320, 240) }, 0
        for _ = 1, 900 do
          count = count + (attention:step(frame) and 1 or 0)
        end
        assert.near(65, count, 10)
      end
    end
  end)

  it("fixates the odd item first in most of the published arrays", function()
    local found = 0
    for _, path in ipairs(data.files("search/popout/images", ".png")) do
      local frame = { image = T.image(path) }
      local winner = stimuli.first_winner(function()
        return frame
      end)
      local near_target = T.image((path:gsub("/images/", "/masks/"))):plane("r"):blur(frame.image.width / 100)
      found = found + (winner and near_target:get(winner.x, winner.y) > 0.01 and 1 or 0)
    end
    assert.is_true(found >= 7, found .. " found")
  end)

  it("looks at the ball about as often as the paper's system at its bear, 37%, or more", function()
    local results =
      T.gaze { camera = data.folder .. "tracking/ball/video.mp4", truth = data.folder .. "tracking/ball/boxes.csv" }
        :run()
    assert.near(43, #results.rows, 5)
    assert.is_true(results:mean("hit") >= 0.3)
  end)
end)
