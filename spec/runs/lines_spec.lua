local dkjson = require("dkjson")
local lines = require("tectum.runs.lines")

describe("a line of data", function()
  local function round_trip(value)
    return lines.decode(lines.encode({ value }))[1]
  end

  it("keeps every byte of text, in values and in keys", function()
    local text = "#\\u0022"
    for byte = 0, 255 do
      text = text .. string.char(byte)
    end
    assert.same({ [text] = text, [""] = "" }, round_trip({ [text] = text, [""] = "" }))
  end)

  it("keeps numbers, and on Lua 5.4 whether they are integers", function()
    for _, number in ipairs({ 2, 2.0, -0.0, 0.1, 1 / 3, 1e15, 1e300, 5e-324, 9007199254740993, 1 / 0, -1 / 0 }) do
      assert.equal(number, round_trip(number))
      assert.equal(tostring(number), tostring(round_trip(number)))
    end
    assert.is_true(round_trip(0 / 0) ~= round_trip(0 / 0))
  end)

  it("keeps lists, gaps, variants and false", function()
    local value = { { "rodemann", alpha = 0.5, ["#1"] = 1, ["1"] = 2 }, { [2] = false, [0.5] = 1 }, { false, {} } }
    assert.same(value, round_trip(value))
  end)

  it("is JSON to another reader", function()
    local row = { n = 1, text = 'é "a"\n\\', box = { x = 1.5 }, list = { true, false } }
    assert.same(row, (dkjson.decode(lines.encode(row))))
  end)

  it("is not read when it is cut anywhere", function()
    local line = lines.encode({ a = { 1, "x}" }, b = 25 })
    for length = 0, #line - 1 do
      local values, rest = lines.decode_all(line .. line:sub(1, length))
      assert.same({ 1, line:sub(1, length) }, { #values, rest })
    end
  end)
end)
