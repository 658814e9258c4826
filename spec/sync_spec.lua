local T = require("tectum")
local base = require("tectum.core.base")
local cluster = require("spec.support.cluster")
local tables = require("tectum.tables")

local SCHEMES = { "latest", "exact", "delayed", "nearest" }

local function span(first, last)
  local list = {}
  for index = first, last do
    list[#list + 1] = index
  end
  return list
end

local function feed(sync, streams, time)
  for name, list in pairs(streams) do
    for _, index in ipairs(list) do
      sync:push(name, index, name .. index, time or 0)
    end
  end
  return sync
end

local function filled(variant, streams)
  return feed(T.sync(tables.merge(variant, { streams = tables.keys(streams) })), streams)
end

--- The indices of a set by stream, or the refusal as a list.
local function answer(sync, index, now)
  local set, reason, oldest = sync:pull(index, now or 0)
  local indices = { reason, oldest }
  for name, entry in pairs(set or {}) do
    assert.equal(name .. entry.index, entry.packet)
    indices[name] = entry.index
  end
  return indices
end

describe("sync", function()
  describe("delayed", function()
    it("gives the middle box of Table 2 in Ude et al.", function()
      local sync = filled({ "delayed" }, {
        disparity = { 50, 51, 52, 53, 55, 56, 57, 58, 59, 60, 62, 63, 64 },
        color = { 49, 51, 53, 56, 58, 60, 62, 64 },
        orientation = { 50, 54, 57, 60, 64 },
        intensity = { 50, 51, 53, 54, 56, 57, 59, 60, 61, 63, 64 },
        motion = span(50, 64),
      })
      local rows = { -- Less 61200.
        { 50, 49, 50, 50, 50 },
        { 51, 51, 50, 51, 51 },
        { 52, 51, 50, 51, 52 },
        { 53, 53, 50, 53, 53 },
        { 53, 53, 54, 54, 54 },
        { 55, 53, 54, 54, 55 },
        { 56, 56, 54, 56, 56 },
        { 57, 56, 57, 57, 57 },
        { 58, 58, 57, 57, 58 },
        { 59, 58, 57, 59, 59 },
        { 60, 60, 60, 60, 60 },
        { 60, 60, 60, 61, 61 },
        { 62, 62, 60, 61, 62 },
        { 63, 62, 60, 63, 63 },
        { 64, 64, 64, 64, 64 },
      }
      for i, row in ipairs(rows) do
        local got = answer(sync, 49 + i)
        assert.same(row, { got.disparity, got.color, got.orientation, got.intensity, got.motion })
      end
    end)

    it("waits for the slowest stream, and names the oldest frame on offer", function()
      local sync = filled({ "delayed" }, { a = span(1, 40), b = { 10, 30 } })
      assert.same({ "not yet" }, answer(sync, 31))
      assert.same({ "too old", 25 }, answer(sync, 24))
      assert.same({ a = 25, b = 10 }, answer(sync, 25))
    end)

    it("waits for a later frame when strict", function()
      local sync = filled({ "delayed", strict = true }, { a = { 1, 2 }, b = { 1, 3 } })
      assert.same({ "not yet" }, answer(sync, 2))
      assert.same({ a = 2, b = 1 }, answer(feed(sync, { a = { 3 } }), 2))
    end)
  end)

  it("latest gives the newest of each, once the frame has been seen", function()
    local sync = filled({ "latest" }, { a = { 7, 9, 8 }, b = { 2 } })
    assert.same({ a = 9, b = 2 }, answer(sync, 3))
    assert.same({ "not yet" }, answer(sync, 10))
  end)

  it("exact gives only frames that all hold", function()
    local sync = filled({ "exact" }, { a = { 1, 2, 4, 6, 7 }, b = { 2, 3, 6, 8 }, c = { 2, 4, 5, 6, 7 } })
    assert.same({ a = 2, b = 2, c = 2 }, answer(sync, 2))
    assert.same({ "too old", 6 }, answer(sync, 3))
    assert.same({ "not yet" }, answer(sync, 7))
    assert.same({ a = 7, b = 7, c = 7 }, answer(feed(sync, { b = { 7 } }), 7))
  end)

  describe("nearest", function()
    it("is the default, and takes the older packet on a tie", function()
      assert.same({ a = 4, b = 6, c = 5 }, answer(filled({}, { a = { 4, 6 }, b = { 3, 6 }, c = { 5 } }), 5))
    end)

    it("waits for a stream two frames behind until the deadline", function()
      local sync = filled({}, { a = { 3, 4, 5 }, b = { 3 } })
      assert.same({ a = 4, b = 3 }, answer(sync, 4))
      assert.same({ "not yet" }, answer(sync, 5, 0.24))
      assert.same({ a = 5, b = 3 }, answer(sync, 5, 0.25))
      assert.same({ "not yet" }, answer(sync, 6, 9))
    end)

    it("leaves out a stream beyond reach or dead, and takes it back", function()
      local sync = filled({}, { a = span(0, 8), b = { 1 } })
      assert.same({ a = 7, b = 1 }, answer(sync, 7, 0.3))
      assert.same({ a = 8 }, answer(sync, 8, 0.3))
      assert.same({ a = 9 }, answer(feed(sync, { a = { 9 } }, 0.6), 9, 0.6))
      assert.is_false(sync:status().streams.b.live)
      assert.same({ a = 9, b = 9 }, answer(feed(sync, { b = { 9 } }, 0.7), 9, 0.7))
    end)

    it("waits for a stream that has not begun, but only so long", function()
      local sync = filled({}, { a = { 0 }, b = {} })
      assert.same({ "not yet" }, answer(sync, 0, 0.1))
      assert.same({ a = 0 }, answer(sync, 0, 0.3))
    end)

    it("serves a frame early rather than lose it", function()
      assert.same({ a = 5, b = 0 }, answer(filled({ capacity = 4 }, { a = span(0, 8), b = { 0 } }), 5))
    end)

    it("skips what is gone or was never sent", function()
      assert.same({ "too old", 25 }, answer(filled({}, { a = span(1, 40), b = { 3, 39 } }), 3))
      assert.same({ "too old", 90 }, answer(filled({}, { a = { 1, 90 }, b = { 1, 91 } }), 20))
    end)
  end)

  for _, scheme in ipairs(SCHEMES) do
    describe(scheme, function()
      it("answers the same however the packets were shuffled and repeated", function()
        local random = base.generator(7)
        for _ = 1, 30 do
          local clean, unruly = { a = {}, b = {} }, { a = {}, b = {} }
          for _, name in ipairs({ "a", "b" }) do
            for index = 0, 30 do
              local copies = math.floor(random(0, 4))
              table.insert(clean[name], copies > 0 and index or clean[name][1] or 0)
              for _ = 1, math.max(copies, 1) do
                table.insert(unruly[name], math.floor(random(1, #unruly[name] + 2)), clean[name][index + 1])
              end
            end
          end
          local expected, got = filled({ scheme }, clean), filled({ scheme }, unruly)
          for n = 0, 31 do
            assert.same(answer(expected, n), answer(got, n))
          end
        end
      end)

      it("follows a count that starts again, but not one straggler", function()
        local sync = filled({ scheme }, { a = span(990, 1000), b = span(990, 1000) })
        feed(sync, { a = { 3, 1001 }, b = { 1001 } })
        assert.same({ a = 1001, b = 1001 }, answer(sync, 1001))
        feed(sync, { a = { 0, 1 }, b = { 0, 1 } })
        assert.same({ "too old", 0 }, answer(sync, 1002))
        assert.same({ a = 1, b = 1 }, answer(sync, 1))
        assert.equal(1, sync:status().streams.a.restarts)
      end)
    end)
  end

  it("carries any value, and lets go of what it drops", function()
    local sync, alive = T.sync { "exact", streams = { "a" }, capacity = 3 }, setmetatable({}, { __mode = "k" })
    for index = 1, 50 do
      local packet = {}
      alive[packet] = index
      sync:push("a", math.min(index, 40), packet)
    end
    sync:push("a", 41, false)
    sync:push("a", 42, nil)
    collectgarbage()
    assert.equal(40, select(2, next(alive)))
    assert.is_nil(next(alive, (next(alive))))
    assert.same({ a = { index = 41, packet = false } }, sync:pull(41))
    assert.same({ a = { index = 42 } }, sync:pull(42))
  end)

  it("reports spread, age and drops", function()
    local sync = filled({ "delayed", capacity = 2 }, { a = { 1, 2, 3, 3 }, b = { 0, 4 } })
    assert.is_nil(sync:status().spread)
    sync:pull(2, 0.25)
    sync:pull(3, 0.75)
    local common = { sets = 2, age = 0.5, restarts = 0, live = false }
    assert.same({
      sets = 2,
      spread = 2.5,
      max_spread = 3,
      age = 0.5,
      streams = {
        a = tables.merge(common, { spread = 0, max_spread = 0, received = 4, dropped = 1, duplicates = 1, newest = 3 }),
        b = tables.merge(
          common,
          { spread = 2.5, max_spread = 3, received = 2, dropped = 0, duplicates = 0, newest = 4 }
        ),
      },
    }, sync:status())
  end)

  it("names a caller's mistake", function()
    local sync = T.sync { streams = { "color" } }
    for _, case in ipairs({
      { "did you mean 'delayed'", T.sync, { "delayd", streams = { "a" } } },
      { "streams is missing", T.sync, "exact" },
      { "from 1 to 64, not 0", T.sync, { streams = {} } },
      { "names 'a' twice", T.sync, { streams = { "a", "a" } } },
      { "list of names", T.sync, { streams = { a = true } } },
      { "unknown setting 'deadline'", T.sync, { "exact", streams = { "a" }, deadline = 1 } },
      { "did you mean 'color'", sync.push, sync, "colour", 1, {} },
      { "index must be a whole number", sync.push, sync, "color", 1.5, {} },
      { "time must be a finite number", sync.pull, sync, 1, 0 / 0 },
    }) do
      local _, err = pcall(tables.unpack(case, 2))
      assert.matches(case[1], tostring(err), 1, true)
      assert.equal("usage", err.kind)
    end
  end)

  describe("on the paper's cluster", function()
    -- Expected values are from an independent simulation. Table 2 has spreads of 4.8 and 1.47, and 2.3 exact sets/s.
    for _, case in ipairs({
      { { "latest" }, rate = 30, spread = 4.7, age = 0.107 },
      { { "exact" }, rate = 2.6, spread = 0, age = 0.135 },
      { { "delayed", strict = true }, rate = 30, spread = 1.4, age = 0.221 },
      { { "delayed" }, rate = 30, spread = 1.4, age = 0.187 },
      { { "nearest" }, rate = 30, spread = 1.22, age = 0.146 },
    }) do
      it(case[1][1] .. (case[1].strict and ", strict," or "") .. " has the expected rate, spread and age", function()
        local figures, status = cluster.run(case[1])
        assert.near(case.rate, figures.rate, 0.3)
        assert.near(case.spread, figures.spread, 0.05 * case.spread)
        assert.near(case.age, figures.age, 0.004)
        assert.near(figures.spread, status.spread, 1e-9)
      end)
    end

    it("delayed stalls while a stream is dead, and nearest does not", function()
      assert.near(10, cluster.run({ "delayed" }, { dies = "color" }).gap, 0.2)
      local figures = cluster.run({ "nearest" }, { dies = "color" })
      assert.is_true(figures.gap < 0.3)
      assert.near(30, figures.rate, 0.1)
    end)

    it("nearest keeps its rate with 5% of the packets lost", function()
      local figures = cluster.run({ "nearest" }, { loss = 0.05 })
      assert.near(30, figures.rate, 0.1)
      assert.near(1.38, figures.spread, 0.07)
    end)
  end)
end)
