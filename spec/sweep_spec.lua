local T = require("tectum")

local function column(results, name)
  local values = {}
  for position, row in ipairs(results.rows) do
    values[position] = row[name]
  end
  return values
end

local function nothing()
  return {}
end

describe("a sweep outside a run", function()
  it("orders trials by axis name, and gives each row its trial's values", function()
    local results = T.sweep({ b = { "u", "v" }, a = { 2, 1 }, c = { false } }, function(p)
      return { { word = p.a .. p.b } }
    end)
    assert.same({ "2u", "2v", "1u", "1v" }, column(results, "word"))
    assert.same({ a = 2, b = "u", c = false, word = "2u" }, results.rows[1])
    assert.same({ "a", "b", "c" }, results.axes)
  end)

  it("takes one row, a list of rows, or none", function()
    local returned = { { v = 1 }, { { v = 2 }, { v = 3 } }, {} }
    local results = T.sweep({ k = T.range(3) }, function(p)
      return returned[p.k]
    end)
    assert.same({ { k = 1, v = 1 }, { k = 2, v = 2 }, { k = 2, v = 3 } }, results.rows)
  end)

  it("seeds T.random from a trial's values, and leaves the script's own stream alone", function()
    local random = T.random
    local function draw()
      return { r = random() }
    end
    local all = column(T.sweep({ k = T.range(3) }, draw), "r")
    local before = random()
    assert.same({ all[3] }, column(T.sweep({ k = { 3 } }, draw), "r"))
    local after = random()
    T.sweep({ k = { 3 } }, draw)
    assert.is_true(all[1] ~= all[2] and before ~= after and after ~= random())
  end)

  it("logs each step and ramp of a schedule, and each set, with the trial's values", function()
    local results = T.sweep({ seed = { 4 } }, function(p)
      local schedule = { { saccades = 1, prism = "flip_y" }, { frames = 2, over = 2, ["learner.alpha"] = 0 } }
      local camera = { "sim", width = 96, height = 72 }
      local g = T.gaze { camera = camera, head = "sim", learner = "rodemann", seed = p.seed, schedule = schedule }
      return g:set({ learn = false }):run { saccades = 2 }
    end)
    local changes = results.changes
    assert.same({ n = 0, frame = 0, time = 0, key = "learn", value = false, seed = 4 }, changes[1])
    assert.same({ 3, 0.4, true }, { changes[2].frame, changes[2].value, changes[2].ramp })
    assert.same({ 4, 0, true }, { changes[3].frame, changes[3].value, changes[3].ramp })
    assert.same({ 1, "prism", "flip_y", 4 }, { changes[4].n, changes[4].key, changes[4].value, #changes })
  end)

  for message, axes in pairs({
    ["must be a table"] = 3,
    ["no axes"] = {},
    ["axis has no name"] = { { 1 } },
    ["axis seed is empty"] = { seed = {}, k = { 1 } },
    ["must be a list of values"] = { seed = 1 },
    ["cannot be called 'x'"] = { x = { 1 } },
    ["has 1 twice"] = { seed = { 1, 1 } },
    ["value 2 of the axis seed is nil"] = { seed = { 1, nil, 3 } },
    ["is a function"] = { policy = { print } },
    ["is nan"] = { gain = { 0 / 0 } },
    ["past the limit"] = { a = T.range(1001), b = T.range(1000) },
  }) do
    it("refuses axes: " .. message, function()
      assert.error_matches(function()
        T.sweep(axes, nothing)
      end, "sweep_spec.lua:%d+: .*" .. message)
    end)
  end

  local cycle = {}
  cycle.again = cycle
  for message, returned in pairs({
    ["must return results"] = 3,
    ["each row must be a table"] = { 1, 2 },
    ["cannot store f, which is a function"] = { f = print },
    ["nested too deeply"] = cycle,
    ["differs from the axis"] = { k = 2 },
  }) do
    it("refuses rows: " .. message, function()
      assert.error_matches(function()
        T.sweep({ k = { 1 } }, function()
          return returned
        end)
      end, message)
    end)
  end
end)
