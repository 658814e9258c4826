local T = require("tectum")
local services = require("tectum.services")

describe("a service", function()
  after_each(services.close)

  it("adopts the latest gaze and each new one, and is closed once", function()
    local first, adopted, closed = T.gaze(), {}, 0
    services.add {
      adopt = function(g)
        adopted[#adopted + 1] = g
      end,
      close = function()
        closed = closed + 1
      end,
    }
    local second = T.gaze()
    services.close()
    services.close()
    assert.is_true(#adopted == 2 and adopted[1] == first and adopted[2] == second)
    assert.equal(1, closed)
  end)

  it("may look between two ticks, and the run goes on", function()
    local g, turns, row = T.gaze { policy = false }, 0, nil
    services.add {
      poll = function()
        turns = turns + 1
        row = row or g:look { pan = 10, tilt = 0 }
      end,
    }
    g:run { frames = 60 }
    assert.near(10, row.pan, 1)
    assert.equal(60, g:status().frames)
    assert.is_true(turns > 1 and turns < 60)
  end)
end)
