-- However a program ends, its head is left holding.
local emulator = require("spec.support.emulator")
local files = require("spec.support.files")
local messages = require("spec.emulator.messages")
local program = require("spec.support.program")
local runs = require("spec.support.runs")
local stands = require("spec.support.stand")
local tables = require("tectum.tables")
local uv = require("luv")

local STOCK = rawget(_G, "jit") and "luajit" or "lua5.4"
local MODULES = program.path:gsub("bin/[^/]*$", STOCK .. "/?.so;;")

--- `signal` arrives once Lua is well into whatever follows.
local PRELUDE = [[
  local function signal(name)
    os.execute(("(sleep 0.05; kill -%%s %%d) >/dev/null 2>&1 &"):format(name, uv.os_getpid()))
  end
  local head = T.head(%s)
  local function set_off() head:move { pan = 60, tilt = 50 } end
]]

local function assert_held(e)
  local state = e:await(function(state)
    return state.pan.goals > 0 and not state.pan.moving and not state.tilt.moving
  end)
  assert.is_true(state.pan.goal < 50 and state.tilt.goal < 40 and state.pan.holding and state.tilt.holding)
end

for _, runner in ipairs { "tectum run", STOCK } do
  describe("under " .. runner, function()
    local lab = runs.scratch(before_each, after_each)
    local is_stock = runner == STOCK

    local function run(source)
      lab:write(source)
      local words = { "env", "-C", lab.folder, "LUA_CPATH=" .. MODULES, tables.unpack(emulator.environment) }
      for _, word in
        ipairs(is_stock and { STOCK, "script.lua" } or { program.path, "run", "script.lua", "--out", "out" })
      do
        words[#words + 1] = word
      end
      files.remove(lab.folder .. "/out")
      return files.run(words)
    end

    for _, protocol in ipairs { "dynamixel", "pelco" } do
      describe("a moving " .. protocol .. " head", function()
        local stand = stands.new(protocol)

        --- Returns the emulator, the output and the status.
        local function drive(source, options)
          local e = stand:emulate(tables.merge({ transport = "pty", device = { speed = 2 } }, options))
          local described = stand:described({ baud = 115200, timeout = 1, patience = 20 }, { speed = 2 })
          return e, run(PRELUDE:format(messages.encode(described)) .. source)
        end

        it("is held after an error, os.exit, or the end of the script", function()
          for ending, expected in pairs { ["error('slip')"] = 1, ["os.exit(7)"] = 7, [""] = 0 } do
            local e, output, status = drive("set_off() " .. ending)
            runs.assert_exit(expected, "", output, status)
            assert_held(e)
          end
        end)

        it("is held on SIGTERM in the middle of its transactions", function()
          local source = "set_off() signal('TERM') while true do set_off() head:pose() end"
          local e, output, status = drive(source, { faults = { delay = 0.003, split = true } })
          runs.assert_exit(is_stock and 143 or 3, is_stock and "" or "interrupted", output, status)
          assert_held(e)
        end)

        it("is held on SIGINT while Lua spins where no hook reaches", function()
          local e = stand:emulate { transport = "pty", device = { speed = 2 } }
          local described = messages.encode(stand:described({ baud = 115200 }, { speed = 2 }))
          lab:write(PRELUDE:format(described) .. [[
            set_off() mark("pid", uv.os_getpid())
            while true do pcall(coroutine.wrap(function() string.find(("a"):rep(1e5), ".-.-.-b") end)) end]])
          local words = is_stock and STOCK or '"$0" run'
          local environment = ("LUA_CPATH='%s' %s"):format(MODULES, table.concat(emulator.environment, " "))
          lab:shell(("env --default-signal=INT %s %s script.lua >/dev/null 2>&1 &"):format(environment, words))
          finally(function()
            uv.kill(tonumber(lab:read("pid")), "sigkill")
          end)
          e:await(function()
            return lab:has("pid") and tonumber(lab:read("pid"))
          end)
          uv.sleep(50)
          uv.kill(tonumber(lab:read("pid")), "sigint") -- Not through os.execute, which ignores it until it returns.
          assert_held(e)
        end)
      end)
    end

    describe("a head", function()
      local stand = stands.new("dynamixel")

      it("refuses to move after Ctrl-C until it is told to resume", function()
        local e = stand:emulate()
        runs.assert_exit(
          0,
          "interrupted\n",
          run(PRELUDE:format(messages.encode(stand:described())) .. [[
          pcall(function() uv.kill(uv.os_getpid(), "sigint") head:pose() end)
          print(select(2, pcall(set_off)).cause)
          head:resume()
          head:move { pan = 1, tilt = 0 }
          head:wait()]])
        )
        assert.near(1, e:state().pan.highest, 0.1)
      end)

      it("that is a plain table is stopped after an error and on os.exit", function()
        for _, ending in ipairs { "error('slip')", "os.exit(7)" } do
          local output = run([[
            local range = { min = -9, max = 9 }
            T.head { limits = { pan = range, tilt = range }, move = type, settled = type,
              pose = function() return { pan = 0, tilt = 0 } end,
              stop = function() print("stopped") end }:move { pan = 5, tilt = 0 }
            collectgarbage() ]] .. ending)
          assert.equal(1, select(2, output:gsub("stopped\n", "")), output)
        end
      end)

      if not is_stock then
        it("that is unplugged for good ends the run as incomplete, with its rows whole", function()
          local e = stand:emulate { transport = "pty" }
          local source = [[
            package.path = %q .. "/?.lua;" .. package.path
            local g = T.gaze { camera = SMALL, head = %s, policy = "glance" }
            g:on("saccade", function(row)
              if row.n == 2 then
                local e = require("spec.support.emulator").attach(%q)
                e:unplug()
                e:close()
              end
            end)
            g:run { saccades = 50 }]]
          local described = messages.encode(stand:described { reconnect = 0.05, timeout = 0.5 })
          runs.assert_exit(3, "dynamixel head on .*hung up", run(source:format(uv.cwd(), described, e.control)))
          local shown = lab:show()
          assert.same({ "interrupted", 2 }, { shown.state, shown.rows })
        end)
      end
    end)
  end)
end
