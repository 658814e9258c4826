--- A gaze policy of your own: look at whatever wins, linger on what is colorful, and look around when bored.
local T = require("tectum")

local g = T.gaze {
  policy = function(g)
    local winner = g:wait("winner", { timeout = 1 })
    if not winner then
      return g:look { pan = T.random(-40, 40), tilt = 0 }
    end
    local row = g:look(winner)
    row.lingered = winner.channel == "color" -- A new field of the row becomes a column.
    if row.lingered then
      g:wait(0.5)
    end
  end,
}

local results = g:run { saccades = 20 }
print(results)
local judged = results:where(function(row)
  return row.n > 4 and not row.clamped -- Once it has calibrated, and within the head's reach.
end)
T.expect("it aims true", judged:median("true_error"), "<", 2)
