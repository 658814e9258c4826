local Rig = require("spec.support.aiming")
local T = require("tectum")
local tables = require("tectum.tables")

local SMALL = { width = 160, height = 120 }
local POINT = { x = 20, y = 100 }

local function rig_of(name)
  return Rig.new(3, { learner = name, camera = SMALL, head = { backlash = 0.2 } })
end

local function twin_of(learner)
  local twin = T.learner(tables.merge(learner.settings, { learner.name, seed = 99 }))
  twin:restore(learner:state())
  return twin
end

describe("a learner's state", function()
  for _, name in ipairs(require("tectum.learner").names) do
    it(("lets a new %s learner go on exactly, at every stage"):format(name), function()
      local rig = rig_of(name)
      for n = 1, 22 do
        rig.camera:set("zoom", n > 14 and 1.3 or 1)
        local twin, saccade = twin_of(rig.learner), rig:look()
        assert.same(rig.learner:aim(POINT, saccade.from), twin:aim(POINT, saccade.from))
        assert.same(rig.learner:observe(saccade), twin:observe(saccade))
        assert.same(rig.learner:aim(POINT, saccade.to), twin:aim(POINT, saccade.to))
        if name ~= "rodemann" or n == 22 then
          assert.same(rig.learner:state(), twin:state())
        end
      end
    end)
  end

  for _, name in ipairs { "geometric", "rodemann" } do
    it(("is refused by field when a %s one is damaged, and nothing changes"):format(name), function()
      local rig = rig_of(name)
      rig:run(12)
      rig.camera:set("zoom", 1.3)
      rig:run(2)
      local state = rig.learner:state()
      local function refuses(key, value)
        local err = assert.has_error(function()
          rig.learner:restore(tables.merge(state, { [key] = value }))
        end)
        assert.matches("restore: " .. key, tostring(err), 1, true)
        assert.equal("usage", err.kind)
      end
      for key, value in pairs(state) do
        refuses(key, "text")
        for _, bad in ipairs { 0 / 0, -1e300 } do
          refuses(key, type(value) == "table" and tables.merge(value, { [math.max(1, #value)] = bad }) or bad)
        end
        refuses(key, type(value) == "table" and tables.merge(value, { [#value + 1] = 0 }) or {})
      end
      assert.same(state, rig.learner:state())
    end)
  end

  it("is refused from another kind or size", function()
    local state = T.learner({ "rodemann", width = 40, height = 30 }):state()
    local function restore(name, given)
      return function()
        T.learner({ name, width = 40, height = 31 }):restore(given)
      end
    end
    assert.error_matches(restore("geometric", state), "has no 'model_age'")
    assert.error_matches(restore("rodemann", state), "pan has 1200 numbers but needs 1240")
    assert.error_matches(restore("geometric", 3), "the state must be a table")
  end)

  it("that is in range but senseless is learned afresh", function()
    local rig = rig_of("geometric")
    rig:run(12)
    local state = rig.learner:state()
    for i in ipairs(state.model_memory) do
      state.model_memory[i] = 1e20 * math.sin(i)
    end
    rig.learner:restore(tables.merge(state, { scout_radial_2 = 2, scout_radial_4 = -2, scout_log_focal = 3 }))
    assert.is_true(rig:run(8)[8].map_error < 1)
    assert.same(rig.learner:state(), twin_of(rig.learner):state())
  end)
end)
