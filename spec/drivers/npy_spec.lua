local T = require("tectum")
local files = require("spec.support.files")
local pictures = require("spec.support.pictures")

local function from_hex(hex)
  return (hex:gsub("%s", ""):gsub("..", function(pair)
    return string.char(tonumber(pair, 16))
  end))
end

--- A file laid out as numpy.lib.format describes.
local function npy(descr, shape, values, options)
  options = options or {}
  local version = options.version or 1
  local dictionary = ("{'descr': %s, 'fortran_order': %s, 'shape': %s, }"):format(
    descr,
    options.order or "False",
    shape
  )
  local length_bytes = version == 1 and 2 or 4
  local length = 128 - 8 - length_bytes
  local start = "\147NUMPY" .. string.char(version, 0, length) .. ("\0"):rep(length_bytes - 1)
  return start .. dictionary .. (" "):rep(length - #dictionary - 1) .. "\n" .. values
end

describe("a .npy file", function()
  local folder, path
  before_each(function()
    folder = files.folder()
    path = folder .. "/a map.npy"
  end)
  after_each(function()
    files.remove(folder)
  end)

  local function read(bytes)
    return pictures.rows(T.map(files.write(path, bytes)))
  end

  local TYPES = { -- Big-endian items, and their values.
    f2 = { "3e00 c100 0001 7c00", { 1.5, -2.5, 2 ^ -24, math.huge } },
    f4 = { "3fc00000 c0200000", { 1.5, -2.5 } },
    f8 = { "3ff8000000000000 c004000000000000", { 1.5, -2.5 } },
    i1 = { "05 fe", { 5, -2 } },
    i2 = { "0102 fffe", { 258, -2 } },
    i4 = { "00010002 fffffffe", { 65538, -2 } },
    i8 = { "0000000100000000 fffffffffffffffe", { 2 ^ 32, -2 } },
    u1 = { "05 fe", { 5, 254 } },
    u2 = { "0102 fffe", { 258, 65534 } },
    u4 = { "00010002 80000000", { 65538, 2 ^ 31 } },
    u8 = { "0000000000000003 8000000000000000", { 3, 2 ^ 63 } },
    b1 = { "01 00", { 1, 0 } },
  }

  it("may hold any real type, in either byte order", function()
    for name, case in pairs(TYPES) do
      local shape = "(1, " .. #case[2] .. ")"
      local little = case[1]:gsub("(%x+) ?", function(item)
        return from_hex(item):reverse()
      end)
      assert.same({ case[2] }, read(npy("'>" .. name .. "'", shape, from_hex(case[1]))), name)
      assert.same({ case[2] }, read(npy("'<" .. name .. "'", shape, little)), name)
    end
  end)

  it("may be of any version and order, with spare axes of length 1", function()
    for _, shape in ipairs { "(2, 3)", "(2, 3, 1)", "(1, 1, 2, 3)", "(2L, 3L)" } do
      for version = 1, 3 do
        local expected = { { 1, 2, 3 }, { 4, 5, 6 } }
        assert.same(expected, read(npy("'|u1'", shape, "\1\2\3\4\5\6", { version = version })))
        assert.same(expected, read(npy("'|u1'", shape, "\1\4\2\5\3\6", { version = version, order = "True" })))
      end
    end
  end)

  it("may be longer than the reader's buffer", function()
    local map = T.map(files.write(path, npy("'>i2'", "(3, 1500)", ("\0\1\0\2\0\3"):rep(1500))))
    assert.same({ 9000, 3 }, { map:sum(), map:get(1499, 2) })
  end)

  it("is otherwise refused, with its name and the cause", function()
    local causes = {
      ["its dtype is '<c8'"] = npy("'<c8'", "(1, 1)", "12345678"),
      ["its dtype is '|O'"] = npy("'|O'", "(1, 1)", "pickle"),
      ["it holds records"] = npy("[('x', '<f4')]", "(1, 1)", "1234"),
      ["its shape is (2, 2, 3)"] = npy("'|u1'", "(2, 2, 3)", "123456789012"),
      ["its shape is (4,)"] = npy("'|u1'", "(4,)", "1234"),
      ["its shape is ()"] = npy("'|u1'", "()", "1"),
      ["3x0"] = npy("'|u1'", "(0, 3)", ""),
      ["99999999999x1"] = npy("'|u1'", "(1, 99999999999)", ""),
      ["version 4"] = npy("'|u1'", "(1, 1)", "1", { version = 4 }),
      ["header is damaged"] = npy("'|u1'", "7", "1"),
      [".npz archive"] = "PK\3\4 and so on",
      ["not a .npy file"] = "\137PNG\r\n\26\n and so on",
    }
    for cause, bytes in pairs(causes) do
      local message = pictures.refusal("io", read, bytes)
      assert.matches(cause, message, 1, true)
      assert.matches(path, message, 1, true)
    end
    pictures.refusal("io", T.map, folder .. "/absent.npy")
    pictures.refusal("io", T.map, folder)
  end)

  it("is refused wherever it is cut", function()
    local whole = npy("'<f4'", "(2, 2)", ("\0"):rep(16))
    for length = 0, #whole - 1 do
      assert.matches("cut short", pictures.refusal("io", read, whole:sub(1, length)))
    end
  end)

  it("is written as float32 (height, width)", function()
    pictures.map({ { 1.5 }, { -2.5 } }):save(path)
    assert.equal(npy("'<f4'", "(2, 1)", from_hex("0000c03f 000020c0")), files.read(path))
  end)

  it("replaces the file behind a link, keeping its mode", function()
    files.output { "chmod", "600", files.write(path, "old") }
    files.output { "ln", "-s", path, folder .. "/link.npy" }
    T.map(3, 2):save(folder .. "/link.npy")
    assert.equal(3, T.map(path).width)
    assert.equal("600\n", files.output { "stat", "-c", "%a", path })
    assert.same({ "a map.npy", "link.npy" }, files.list(folder))
  end)

  it("leaves the older file whole when there is no room for the new one", function()
    files.write(path, "old")
    local lua = rawget(_G, "jit") and "luajit" or "lua5.4"
    local script = ("require('tectum').map(100, 100):save(%q)"):format(path)
    local output = files.run { "sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$@"', "sh", lua, "-e", script }
    assert.matches("cannot write '" .. path, output, 1, true)
    assert.equal("old", files.read(path))
    assert.same({ "a map.npy" }, files.list(folder))
  end)

  it("names a folder that does not exist", function()
    local map = T.map(1, 1)
    assert.matches("its folder does not exist", pictures.refusal("io", map.save, map, folder .. "/absent/m.npy"))
  end)
end)
