--- Gathers typed lines into entries, runs each once, and prints what comes of it.
local completion = require("tectum.prompt.completion")
local errors = require("tectum.errors")
local scope = require("tectum.prompt.scope")
local secrets = require("tectum.runs.secrets")
local show = require("tectum.prompt.show")
local interpreter = {}

---@class tectum.Console
---@field write fun(self: any, text: string)
---@field warn fun(self: any, text: string)
---@field screen fun(self: any): tectum.Screen?

---@class tectum.Entry
---@field text string
---@field kind "expression"|"statements"

---@class tectum.Interpreter
---@field scope tectum.Scope
---@field unfinished string? The lines so far of an entry that needs more.
---@field private console tectum.Console
local Interpreter = {}
Interpreter.__index = Interpreter

--- Prints values on one line.
---@param console tectum.Console
---@param as_text fun(value: any, screen: tectum.Screen?): string
---@param ... any
local function write_all(console, as_text, ...)
  local texts = { ... }
  for position = 1, select("#", ...) do
    texts[position] = as_text(texts[position], console:screen())
  end
  console:write(table.concat(texts, "\t") .. "\n")
end

---@param console tectum.Console
---@param extras table Names that only typed code sees.
---@return tectum.Interpreter
function interpreter.new(console, extras)
  function extras.print(...) -- As ever, but it reaches an attached prompt, and keeps clear of the line being typed.
    write_all(console, tostring, ...)
  end
  return setmetatable({ console = console, scope = scope.new(extras) }, Interpreter)
end

---@return string
function Interpreter:prompt()
  return self.unfinished and ">> " or "> "
end

--- Takes a line, and returns the entry that it completes.
---@param line string
---@return tectum.Entry?
function Interpreter:add(line)
  local text = self.unfinished and self.unfinished .. "\n" .. line or line
  local kind, problem = scope.classify(text)
  self.unfinished = not kind and not problem and text or nil
  if problem then
    self:report(problem)
  end
  return kind and text:find("%S") and { text = text, kind = kind } or nil
end

--- For xpcall. Keeps the stack where it leads through the user's files.
---@param problem any
---@return any
function interpreter.explain(problem)
  if errors.kind_of(problem) then
    return problem
  end
  local lines = { type(problem) == "string" and problem or show.value(problem) }
  for line in debug.traceback("", 2):gsub("%[tectum%]/tectum/prompt/.*", ""):gmatch("\t[^\n]*") do
    lines[#lines + 1] = line:find("^\t[^[].-%.lua:%d") and line or nil
  end
  return table.concat(lines, "\n")
end

---@param problem any
function Interpreter:report(problem)
  local text = tostring(problem):gsub("^prompt:1: ", ""):gsub("^%[tectum%]/tectum/prompt/%S+ ", "")
  self.console:warn("error: " .. secrets.hide(text) .. "\n")
end

---@private
---@param ... any
function Interpreter:show(...)
  if select("#", ...) > 0 then
    write_all(self.console, show.value, ...)
  end
end

---@param entry tectum.Entry
---@return boolean ok
---@return any problem
function Interpreter:run(entry)
  return xpcall(function()
    self:show(self.scope:compile(entry.text, entry.kind)())
  end, interpreter.explain)
end

--- The editor's answer to a tab: what to insert, a newline, and the choices to list.
---@param text string Up to the cursor.
---@return string
function Interpreter:complete(text)
  local ok, insertion, choices = pcall(completion.of, (self.unfinished or "") .. "\n" .. text, self.scope)
  local screen = self.console:screen()
  return ok and insertion .. "\n" .. show.columns(choices, screen and screen.columns or 80) or "\n"
end

return interpreter
