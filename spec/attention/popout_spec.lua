local T = require("tectum")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local WHITE, GREEN = { 230, 230, 230 }, { 40, 200, 40 }
local KINDS = {
  { "color", { diameter = 16, color = GREEN }, { color = { 200, 40, 40 } } },
  { "brightness", { diameter = 16, color = { 165, 165, 165 } }, { color = { 255, 255, 255 } } },
  { "dark among bright", { diameter = 16, color = WHITE }, { color = { 26, 26, 26 } } },
  { "90 degrees", { angle = 90, color = WHITE }, { angle = 0 } },
  { "45 degrees", { angle = 90, color = WHITE }, { angle = 45 } },
  { "size", { diameter = 12, color = WHITE }, { diameter = 24 } },
  { "motion", { diameter = 16, color = WHITE }, { speed = 2 } },
  { "opposite direction", { diameter = 16, color = WHITE, speed = 2 }, { speed = -2 } },
  { "depth", { angle = 90, color = WHITE, disparity = 6 }, { disparity = 10 } },
}

local function is_found(kind, seed, settings)
  local items, target = stimuli.array(kind[2], kind[3], seed)
  local frame
  local winner, index = stimuli.first_winner(function(index)
    local function eye(name, noise_seed)
      return stimuli.scene(stimuli.moved(items, index, name), { noise = 2, seed = 100 * seed + noise_seed + index })
    end
    if not frame or target.speed then
      frame = { image = eye("left", 0), right = target.disparity and eye("right", 50) }
    end
    return frame
  end, settings)
  return winner and view.distance(winner, stimuli.moved({ target }, index)[1]) <= 16
end

local function found_of_30(kind, settings)
  local found = 0
  for seed = 1, 30 do
    found = found + (is_found(kind, seed, settings) and 1 or 0)
  end
  return found
end

describe("the first fixation", function()
  for position, kind in ipairs(KINDS) do
    it("finds the odd item by " .. kind[1], function()
      assert.near(30, found_of_30(kind), 2)
      if position <= 6 then
        assert.near(30, found_of_30(kind, { model = "itti" }), 2)
      end
    end)
  end

  it("lands on the center of a disc, and names the channel", function()
    for _, diameter in ipairs({ 8, 16, 24, 40 }) do
      for place = 1, 5 do
        local disc = stimuli.disc(60 + 37.3 * place, 50 + 23.9 * place, diameter)
        disc.color = { 190, 97, 97 } -- As bright as the ground.
        local frame = { image = stimuli.scene({ disc }) }
        local winner = stimuli.first_winner(function()
          return frame
        end)
        assert.near(0, view.distance(winner, disc), 1.5)
        assert.equal("color", winner.channel)
      end
    end
  end)
end)

describe("the motion channel", function()
  local wide = stimuli.photograph(560, 260)
  local patch = stimuli.photograph(348, 256, 40):crop { x = 150, y = 100, width = 32, height = 32 }

  local function pasted(image, left, top)
    local bytes, patch_bytes, rows = image:bytes(), patch:bytes(), {}
    for y = 0, 239 do
      local row = bytes:sub(960 * y + 1, 960 * (y + 1))
      if y >= top and y < top + 32 then
        row = row:sub(1, 3 * left) .. patch_bytes:sub(96 * (y - top) + 1, 96 * (y - top + 1)) .. row:sub(3 * left + 97)
      end
      rows[y + 1] = row
    end
    return T.image { width = 320, height = 240, format = "rgb", data = table.concat(rows) }
  end

  for _, speed in ipairs({ 0, 3, 8 }) do
    it(("ignores a pan of %d px a frame, and finds what moves by itself"):format(speed), function()
      for trial = 1, 10 do
        local alone, with_patch = T.attention(), T.attention()
        local x, y = 30 + 22 * trial, 30 + 15 * trial
        for index = 0, 1 do
          local image = wide:crop { x = 20 * trial + speed * index, y = trial, width = 320, height = 240 }
          alone:step { image = image }
          with_patch:step { image = pasted(image, x + 2 * index, y) }
        end
        assert.near(0, select(2, alone:map("motion"):range()), 0.01)
        local peak = with_patch:map("motion"):peak()
        assert.near(x + 17.5, peak.x, 20)
        assert.near(y + 15.5, peak.y, 20)
      end
    end)
  end
end)
