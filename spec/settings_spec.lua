local settings = require("tectum.settings")

describe("settings", function()
  local schema = settings.declare("blur", {
    sigma = { type = "number", min = 0, max = 10, default = 1, live = true, help = "" },
    border = { type = "choice", choices = { "mirror", "wrap" }, default = "mirror", help = "" },
    passes = { type = "integer", min = 1, off = true, help = "" },
    size = {
      type = "table",
      default = {},
      fields = { width = { type = "integer", default = 3, help = "" } },
      help = "",
    },
  })

  local function refusal(given)
    local ok, err = pcall(function()
      local values = schema:resolve(given)
      return values
    end)
    assert.is_false(ok)
    assert.equal("usage", err.kind)
    assert.matches("settings_spec.lua:%d+: ", tostring(err))
    return err.message
  end

  it("fills in defaults, in nested tables too", function()
    assert.same(
      { sigma = 2, border = "mirror", passes = false, size = { width = 3 } },
      schema:resolve { sigma = 2, passes = false }
    )
  end)

  it("names the nearest key or choice, at the caller's line", function()
    assert.equal("blur: unknown setting 'sigam' (did you mean 'sigma'?)", refusal { sigam = 1 })
    assert.equal("blur: unknown border 'warp' (did you mean 'wrap'?)", refusal { border = "warp" })
    assert.equal("blur.size: unknown setting 'color' (choose from: width)", refusal { size = { color = 1 } })
  end)

  it("refuses values outside the declared type and range", function()
    assert.equal("blur: sigma must be a number from 0 to 10, not 11", refusal { sigma = 11 })
    assert.equal("blur: sigma must be a number from 0 to 10, not nan", refusal { sigma = 0 / 0 })
    assert.equal("blur: passes must be a whole number of at least 1, or false, not 1.5", refusal { passes = 1.5 })
    assert.equal("blur: 'mirror' has no name; write name = value", refusal { "mirror" })
  end)

  it("lets only live settings change later", function()
    assert.equal(3, schema:check_live("sigma", 3))
    assert.error_matches(function()
      schema:check_live("border", "wrap")
    end, "border cannot change after the start")
  end)
end)
