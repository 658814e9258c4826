local scales = require("tectum.figure.scales")

local function labels(scale)
  local texts = {}
  for _, tick in ipairs(scale.ticks) do
    texts[#texts + 1] = tick.label
  end
  return table.concat(texts, " ")
end

describe("a scale", function()
  it("has round ticks", function()
    assert.equal("0 50 100 150 200 250", labels(scales.linear(3, 217, { ticks = 8, outward = true })))
    assert.equal("−0.2 −0.1 0 0.1 0.2 0.3", labels(scales.linear(-0.2, 0.3, { ticks = 5 })))
    assert.equal("1 2 3", labels(scales.linear(1, 3, { ticks = 10, whole = true })))
    assert.equal("0 2e−9 4e−9", labels(scales.linear(0, 4e-9, { ticks = 2 })))
    assert.equal("1 2 5 10 20 50", labels(scales.logarithmic(1.2, 43, { ticks = 8, outward = true })))
    assert.equal("0.1 1 10 100 1000", labels(scales.logarithmic(0.1, 1000, { ticks = 8, outward = true })))
  end)

  it("covers any range with ticks that differ", function()
    for _, range in ipairs({
      { 0, 0 },
      { 7, 7 },
      { 1e15, 1e15 + 1 },
      { -9e299, 9e299 },
      { 0, 5e-324 },
      { 1e-99, 2e-99 },
    }) do
      local scale, seen = scales.linear(range[1], range[2], { ticks = 8, outward = true }), {}
      assert.is_true(scale.share(range[1]) >= -1e-6 and scale.share(range[2]) <= 1 + 1e-6)
      assert.is_true(#scale.ticks >= 3 and #scale.ticks <= 11)
      for _, tick in ipairs(scale.ticks) do
        assert.is_nil(seen[tick.label])
        seen[tick.label] = true
      end
    end
  end)
end)
