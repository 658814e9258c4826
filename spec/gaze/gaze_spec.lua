local T = require("tectum")
local files = require("spec.support.files")
local stimuli = require("spec.support.stimuli")
local view = require("tectum.view")

local function simulated(settings, camera)
  local merge = require("tectum.tables").merge
  local clean = { "sim", stereo = false, movers = false, faults = false }
  return T.gaze(
    merge({ camera = merge(clean, camera), head = { "sim", faults = false }, learner = "calibrated" }, settings)
  )
end

local function column(results, name)
  local values = {}
  for i, row in ipairs(results.rows) do
    values[i] = row[name]
  end
  return values
end

describe("gaze", function()
  local folder
  setup(function()
    folder = files.folder()
  end)
  teardown(function()
    files.remove(folder)
  end)

  it("lands on its own targets with a calibrated learner, and explores", function()
    local results = simulated():run { saccades = 30 }
    assert.same(T.range(30), column(results, "n"))
    assert.near(0, results:median("true_error"), 0.5)
    local places = {}
    for _, row in ipairs(results.rows) do
      local is_new = true
      for _, place in ipairs(places) do
        is_new = is_new and view.turn(row, place) > 3
      end
      places[#places + 1] = is_new and row or nil
    end
    assert.is_true(#places >= 22)
  end)

  it("learns from a random map, and again behind a prism", function()
    local results =
      simulated { learner = "rodemann", schedule = { { saccades = 60, prism = "flip_y" } } }:run { saccades = 110 }
    local function error_over(first, last)
      return (results:where { n = T.range(first, last) }:median("true_error"))
    end
    assert.is_true(error_over(1, 3) > 20 and error_over(50, 60) < 10)
    assert.is_true(error_over(61, 64) > 20 and error_over(100, 110) < 15)
    for _, row in ipairs(results:where { learned = true }.rows) do
      assert.near(row.true_error or 0, row.error or 0, 25)
    end
  end)

  it("gives the same bytes for the same seed, in one run or two", function()
    local function saved(seed, ...)
      local g = simulated { learner = "rodemann", seed = seed }
      for _, saccades in ipairs({ ... }) do
        assert.equal(saccades, #g:run { saccades = saccades }.rows)
      end
      g:results():save(folder .. "/rows.csv")
      return files.read(folder .. "/rows.csv")
    end
    assert.equal(saved(3, 8), saved(3, 5, 3))
    assert.not_equal(saved(3, 8), saved(4, 8))
  end)

  it("goes on from where it was, even a frame at a time", function()
    local whole, stepped = simulated(), simulated()
    for _ = 1, 60 do
      stepped:run { frames = 1 }
    end
    assert.is_true(#stepped.rows >= 4)
    assert.same(whole:run { frames = 60 }.rows, stepped.rows)
  end)

  it("takes a camera that reuses its frame table", function()
    local frame = { image = stimuli.scene({ stimuli.disc(50, 100, 16) }) }
    local g = T.gaze { camera = {
      read = function()
        return frame
      end,
    } }
    assert.equal(1, #g:run { seconds = 0.5 }.rows)
  end)

  it("records scripted looks in one video, and a later run in one that is free", function()
    files.write(folder .. "/take-2.mp4", "something else")
    local g = simulated { record = { video = folder .. "/take.mp4" } }
    g:look { pan = 5, tilt = 0 }
    g:wait(0.1)
    g:run { frames = 2 }
    assert.equal(348, T.image(folder .. "/take.mp4", { frame = g:status().frames - 1 }).width)
    g:run { frames = 2 }
    assert.equal(348, T.image(folder .. "/take-3.mp4", { frame = 1 }).width)
    assert.equal("something else", files.read(folder .. "/take-2.mp4"))
    assert.error_matches(function()
      simulated { record = { video = folder .. "/a.mp4", overlay = folder .. "/./a.mp4" } }
    end, "give each its own name")
  end)

  it("glances: looks, waits 500 ms, and returns", function()
    local g, ends = simulated { policy = "glance" }, {}
    g:on("saccade", function(row)
      ends[row.n] = g:frame().time
    end)
    local rows = g:run { saccades = 6 }.rows
    for n = 2, 6, 2 do
      assert.is_number(rows[n - 1].x)
      assert.same({ 0, 0 }, { rows[n].pan, rows[n].tilt })
      assert.near(0.5, rows[n].time - ends[n - 1], 1e-6)
    end
    assert.is_true(view.distance(rows[1], rows[3]) > 20)
  end)

  it("looks around on a blank wall, learns nothing there, and says why", function()
    local g = simulated({ learner = "rodemann" }, { scene = stimuli.scene({}, { width = 64, height = 32 }) })
    local before = g.learner:aim({ x = 50, y = 60 }, { pan = 0, tilt = 0 })
    local results = g:run { saccades = 4 }
    assert.same({}, column(results, "x"))
    assert.same({ ["no texture"] = 4 }, g:status().reasons)
    assert.same(before, g.learner:aim({ x = 50, y = 60 }, { pan = 0, tilt = 0 }))
  end)

  it("runs a policy as straight-line code, at most once a frame", function()
    local entries = 0
    local g = simulated {
      policy = function(g)
        entries = entries + 1
        if entries > 3 then
          g:look(g:wait("winner", { timeout = 2 })).mood = "curious"
        end
      end,
    }
    g:run { frames = 3 }
    assert.equal(3, entries)
    assert.same({ "curious", "curious" }, column(g:run { saccades = 2 }, "mood"))
  end)

  it("takes the same verbs from a script, and keeps the head within its limits", function()
    local g = simulated()
    local row = g:look { pan = 500, tilt = -10 }
    assert.same({ 60, -10, true }, { row.pan, row.tilt, row.clamped })
    assert.near(0, g:look(g:wait("winner")).n, 2)
    local start = g:frame().time
    assert.is_nil(g:wait(1))
    assert.near(1, g:frame().time - start, 1e-6)
    assert.equal(348, g:map("saliency").width)
  end)

  it("shows a learner written in Lua two frames at rest on either side, and the executed move", function()
    local seen = {}
    local learner = {
      aim = function(_, _, pose)
        return { pan = pose.pan + 7.03, tilt = pose.tilt }
      end,
      observe = function(_, saccade)
        seen[#seen + 1] = saccade
        return { learned = true, confidence = 0.5 }
      end,
    }
    local g = simulated({ learner = learner, policy = false }, { noise = 0 })
    assert.equal(0.5, g:look { x = 10, y = 20 }.confidence)
    assert.same({ { x = 10, y = 20 }, 0, 7.05 }, { seen[1].point, seen[1].from.pan, seen[1].to.pan })
    assert.is_true(seen[1].before[1]:bytes() == seen[1].before[2]:bytes())
    assert.is_true(seen[1].after[1]:bytes() == seen[1].after[2]:bytes())
    assert.is_true(seen[1].before[2]:bytes() ~= seen[1].after[1]:bytes())
    assert.equal("frozen", g:set { learn = false }:look { x = 10, y = 20 }.reason)
    assert.equal(1, #seen)
  end)

  it("stops the head and keeps its rows when a policy raises", function()
    local g = simulated {
      policy = function(g)
        g:look { pan = 5, tilt = 0 }
        g.head:move { pan = 60, tilt = 0 }
        error("slip")
      end,
    }
    assert.error_matches(function()
      g:run()
    end, "slip")
    g.head:wait()
    assert.near(5, g.head:pose().pan, 1)
    assert.equal(1, #g:results().rows)
  end)

  it("ends as incomplete after a minute without a saccade", function()
    local g = simulated({ policy = false }, { fps = 2 })
    local _, err = pcall(g.run, g, { saccades = 1 })
    assert.same({ "timeout", true }, { err.kind, err.incomplete })
    assert.near(60, g:status().seconds, 1)
  end)

  it("stops when asked", function()
    local g = simulated()
    g:on("frame", function(frame)
      if frame.index == 11 then
        g:stop()
      end
    end)
    g:run()
    assert.equal(12, g:status().frames)
  end)

  it("shifts attention without a head, scores it against boxes, and records every frame", function()
    local count = 0
    local camera = {
      read = function()
        count = count + 1
        return count <= 45 and { image = stimuli.scene({ stimuli.disc(50 + 2 * count, 100, 16) }) } or nil
      end,
    }
    local lines = { "frame,x,y,w,h" }
    for frame = 0, 20 do
      lines[#lines + 1] = ("%d,%d,92,16,16"):format(frame, 44 + 2 * frame)
    end
    local g = T.gaze {
      camera = camera,
      truth = files.write(folder .. "/boxes.csv", table.concat(lines, "\n")),
      record = { overlay = folder .. "/gaze.mp4", video = folder .. "/plain.mp4" },
    }
    local rows = g:run().rows
    assert.is_true(#rows >= 2 and rows[1].hit)
    assert.is_nil(rows[#rows].hit)
    assert.is_nil(rows[1].pan)
    assert.near(rows[1].frame / 30, rows[1].time, 1e-9)
    assert.equal(640, T.image(folder .. "/gaze.mp4", { frame = 44 }).width)
    assert.equal(320, T.image(folder .. "/plain.mp4", { frame = 44 }).width)
    assert.error_matches(function()
      T.gaze { camera = folder .. "/plain.mp4", record = { overlay = folder .. "/./plain.mp4" } }
    end, "is the camera's own file")
  end)

  it("holds a still picture in view", function()
    stimuli.photograph(320, 240):save(folder .. "/still.png")
    assert.near(65, #T.gaze { camera = folder .. "/still.png" }:run { seconds = 30 }.rows, 10)
  end)

  describe("schedule", function()
    local function values_by_frame(schedule, key, frames)
      local g, values = simulated { policy = false, schedule = schedule, learner = "rodemann" }, {}
      g:on("frame", function()
        values[#values + 1] = g:get(key)
      end)
      g:run { frames = frames }
      return values
    end

    it("steps, ramps and repeats", function()
      assert.same({ true, true, false }, values_by_frame({ { frames = 2, learn = false } }, "learn", 3))
      assert.same(
        { 1, 1, 2, 3, 3 },
        values_by_frame({ { frames = 1, over = 2, weights = { color = 3 } } }, "weights.color", 5)
      )
      assert.same(
        { 0.8, 0.8, 0.8, 0.5 },
        values_by_frame({ { seconds = 0.1, ["learner.alpha"] = 0.5 } }, "learner.alpha", 4)
      )
      local blinking = { { frames = 0, every = 3, prism = "flip_x" }, { frames = 1, every = 3, prism = false } }
      assert.same({ "flip_x", false, false, "flip_x", false }, values_by_frame(blinking, "prism", 5))
    end)
  end)

  it("refuses a slip at the caller's line, before anything moves", function()
    for pattern, settings in pairs({
      ["did you mean 'policy'"] = { polcy = "glance" },
      ["did you mean 'glance'"] = { policy = "glanse" },
      ["did you mean 'alpha'"] = { learner = { "rodemann", alhpa = 1 } },
      ["did you mean 'prism'"] = {
        schedule = { { saccades = 1, learn = false }, { saccades = 900, prsim = "flip_y" } },
      },
      ["did you mean 'flip_x'"] = { schedule = { { saccades = 900, prism = "flipx" } } },
      ["did you mean 'noise'"] = { schedule = { { saccades = 900, camera = { nosie = 1 } } } },
      ["model cannot change"] = { schedule = { { saccades = 900, model = "itti" } } },
      ["needs a time"] = { schedule = { { prism = "flip_y" } } },
      ["cannot ramp prism"] = { schedule = { { frames = 1, over = 5, prism = "flip_y" } } },
      ["for 64x48 images but the camera gives 348x256"] = {
        learner = T.learner { "calibrated", width = 64, height = 48 },
      },
    }) do
      local err = assert.has_error(function()
        simulated(settings)
      end)
      assert.equal("usage", err.kind)
      assert.matches(pattern, tostring(err))
      assert.matches("gaze_spec.lua:%d+", tostring(err))
    end
  end)

  it("changes all the settings given, or none", function()
    local g = simulated()
    assert.has_error(function()
      g:set { learn = false, prism = "sideways" }
    end)
    assert.is_true(g:get("learn"))
    g:set { weights = { color = 2 } }:set { ["weights.motion"] = 0 }
    assert.same({ 2, 0, 1 }, { g:get("weights.color"), g:get("weights.motion"), g:get("weights.intensity") })
  end)
end)
