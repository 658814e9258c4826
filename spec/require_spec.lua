local LUA = rawget(_G, "jit") and "luajit" or "lua5.4"

--- What a fresh stock interpreter prints.
local function run(lua_path, code)
  local pipe = assert(io.popen(("LUA_PATH='%s' %s -e '%s' 2>&1"):format(lua_path, LUA, code)))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

for name, lua_path in pairs({ ["the module alone"] = ";;", ["the scripts on LUA_PATH"] = "scripts/?.lua;;" }) do
  describe("require, with " .. name, function()
    it("loads the library", function()
      assert.equal("3\n", run(lua_path, [[print(require("tectum").map(3, 2).width)]]))
    end)

    it("loads an inner module first, whose errors name the caller's line", function()
      local code = [[print(select(2, pcall(function() require("tectum.settings").declare("a", {}):resolve(1) end)))]]
      assert.matches("^%(command line%):1: a: the settings must be a table", run(lua_path, code))
    end)
  end)
end
