local T = require("tectum")
local files = require("spec.support.files")
local help = require("tectum.help")
local names = require("tectum.help.names")
local tables = require("tectum.tables")

describe("help", function()
  it("describes every function of T, and every method of its objects", function()
    for name in pairs(getmetatable(T).parts) do
      assert.matches("T." .. name .. "(", help.text("T." .. name), 1, true)
    end
    for name, entry in pairs(names.all()) do
      assert.matches("%S", entry.text, name .. " needs a comment above its annotations")
    end
    for object, methods in pairs {
      map = require("tectum.core.map").methods,
      image = require("tectum.core.image").methods,
    } do
      for method in pairs(methods) do
        assert(names.all()[object .. ":" .. method], object .. ":" .. method .. " needs an annotation")
      end
    end
  end)

  it("describes every setting that a module declares", function()
    local listed = {}
    for _, schema in pairs(help.topics()) do
      listed[schema] = true
      for name, setting in pairs(schema.fields) do
        assert.matches("%S", setting.help, name)
      end
    end
    for path in files.output({ "grep", "-rlE", "schemas? = ", "scripts/tectum" }):gmatch("scripts/(%S+)%.lua") do
      local module = require((path:gsub("/", ".")))
      module = type(module) == "table" and module or {}
      for _, schema in pairs(tables.merge(module.schemas, { module.schema })) do
        assert(listed[schema], path .. ": " .. schema.name .. " is missing from help.topics")
      end
    end
    assert.matches("record.overlay (text", help.text("record.overlay"), 1, true)
  end)

  it("takes a function or an object in place of its name", function()
    assert.equal(help.text("T.range"), help.text(T.range))
    assert.equal(help.text("map:save"), help.text(T.map(1, 1).save))
    assert.matches("map:blur", help.text(T.map(1, 1)))
    assert.matches("^g:wait%(what, options%).*timeout", help.text("g:wait"))
  end)

  it("writes annotations that are Lua, with every function and typed settings", function()
    local text = require("tectum.help.annotations").text()
    assert.same(tables.keys(getmetatable(T).parts), tables.keys(assert(load(text))()))
    assert.matches('@field prism%? "flip_', text)
    assert.matches("@param options%? tectum.settings.gaze", text)
  end)
end)
