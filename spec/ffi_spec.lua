local T = require("tectum")
local files = require("spec.support.files")
local pictures = require("spec.support.pictures")

describe("tectum.ffi", function()
  if not rawget(_G, "jit") then
    it("says that it needs LuaJIT", function()
      pictures.refuses("needs LuaJIT", require, "tectum.ffi")
    end)
    return
  end
  local ffi, raw = require("ffi"), require("tectum.ffi")

  it("points at the pixels themselves", function()
    local map = T.map(5, 3)
    local floats, stride = raw.pixels(map)
    floats[2 * stride + 4] = 1.5
    assert.equal(1.5, map:get(4, 2))
    local bytes, row = raw.pixels(T.image { width = 1, height = 2, format = "rgb", data = "abcdef" })
    assert.equal(("e"):byte(), bytes[row + 1])
  end)

  it("keeps a picture alive as long as a pointer to it, and no longer", function()
    for _, pointer_to in ipairs { raw.pixels, raw.view } do
      local watched = setmetatable({ T.map(4, 4) }, { __mode = "v" })
      local held = { (pointer_to(watched[1])) }
      collectgarbage()
      collectgarbage()
      assert.is_not_nil(held[1] and watched[1])
      held[1] = nil
      collectgarbage()
      collectgarbage()
      assert.is_nil(watched[1])
    end
  end)

  it("calls the core, and raises its errors", function()
    local out = T.map(4, 1)
    assert.equal(require("tectum.core.base").isa, ffi.string(raw.C.tec_isa_name()))
    raw.call("tec_map_resize", out, pictures.map { { 0, 4 } })
    assert.same({ { 0, 1, 3, 4 } }, pictures.rows(out))
    pictures.refuses("sigma", raw.call, "tec_map_blur", out, T.map(4, 1), -1)
    pictures.refuses("must be a map or an image", raw.view, io.stdout)
  end)

  it("finds every function of the header", function()
    local found = 0
    for name in files.read("core/tectum.h"):gmatch("\n%a[%w_ ]*[ *](tec_[%w_]+)%(") do
      assert.equal("cdata", type(raw.C[name]))
      found = found + 1
    end
    assert.is_true(found >= 9)
  end)

  it("loads first, and gives pictures their methods", function()
    local script = [[local raw = require "tectum.ffi"; print(raw.view(require("tectum").map(3, 2) + 1).width)]]
    assert.equal("3\n", files.output { "luajit", "-e", script })
  end)
end)
