--- Compiles what is typed, so that the locals of one entry are those of the next, as in a script.
local tables = require("tectum.tables")
local scope = {}

local jit = rawget(_G, "jit")
local CHUNK_NAME = "=prompt"

---@class tectum.Scope
---@field globals table
---@field private cells table<string, function> By a local's name: a function whose one upvalue is that variable.
local Scope = {}
Scope.__index = Scope

---@param extras table Names that only typed code sees.
---@return tectum.Scope
function scope.new(extras)
  return setmetatable({ globals = setmetatable(extras, { __index = _G, __newindex = _G }), cells = {} }, Scope)
end

--- What the text is, found without running it. With neither result, it is unfinished.
---@param text string
---@return "expression"|"statements"|nil
---@return string? problem
function scope.classify(text)
  local expression, first = load("return " .. text .. "\n", CHUNK_NAME, "t")
  if expression then
    return "expression"
  end
  local statements, second = load(text .. "\n", CHUNK_NAME, "t")
  if statements then
    return "statements"
  end
  local is_unfinished = tostring(first):find("<eof>'?$") or tostring(second):find("<eof>'?$")
  return nil, not is_unfinished and second or nil
end

--- Code that hands over a function for each name that may be a new local. The compiler knows which ones are.
---@param text string
---@return string
local function handover(text)
  local fields = {}
  for names in text:gsub("%f[%w_]local%f[^%w_]", "\1"):gmatch("\1([%w_%s,<>]*)") do
    for name in names:gmatch("[%a_][%w_]*") do
      fields[#fields + 1] = load("local " .. name) and ("%s = function() return %s end"):format(name, name) or nil
    end
  end
  return "\n_KEEP { " .. table.concat(fields, ", ") .. " }"
end

---@private
---@param readers table<string, function>
function Scope:keep(readers)
  for name, read in pairs(readers) do
    local upvalue = debug.getupvalue(read, 1)
    if upvalue == name then
      self.cells[name] = read
    elseif not upvalue and not jit then -- A <const>, which was folded away.
      local value = read()
      self.cells[name] = function()
        return value
      end
    end
  end
end

---@param text string
---@param kind "expression"|"statements"
---@return function
function Scope:compile(text, kind)
  local used = {}
  for name in text:gmatch("[%a_][%w_]*") do
    used[name] = self.cells[name]
  end
  local head = ("local %s = ... return function(...) "):format(
    table.concat({ "_KEEP", tables.unpack(tables.keys(used)) }, ", ")
  )
  local function build(body)
    return load(head .. body .. "\nend", CHUNK_NAME, "t", self.globals)
  end
  local outer = kind == "statements" and build(text .. handover(text)) -- Nothing may follow a `return`.
    or assert(build(kind == "expression" and "return " .. text or text))
  local chunk = outer(function(readers)
    self:keep(readers)
  end)
  for index = 1, debug.getinfo(chunk, "u").nups do
    local cell = used[debug.getupvalue(chunk, index)]
    if cell then
      debug.upvaluejoin(chunk, index, cell, 1) -- luacheck: ignore 143 (both Luas have it)
    end
  end
  if jit then
    jit.off(chunk, true) -- Ctrl-C cannot reach a compiled loop.
  end
  return chunk
end

--- The value of a local or a global.
---@param name string
---@return any
function Scope:get(name)
  if self.cells[name] then
    return self.cells[name]()
  end
  return self.globals[name]
end

---@return string[]
function Scope:names()
  return tables.keys(tables.merge(_G, self.globals, self.cells))
end

return scope
