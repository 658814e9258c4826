--- map:apply. The callback sees rows as checked FFI views under LuaJIT, and as tables otherwise.
local errors = require("tectum.errors")
local is_map = require("tectum.core.map").is_map
local unpack = require("tectum.tables").unpack
local jit = rawget(_G, "jit")

--- Hands the callback one row of a map after another.
---@class tectum.Cursor
---@field row any What the callback indexes.
---@field enter fun(y: integer)
---@field leave fun(y: integer)

local function refuse_index(x, width)
  errors.usage("apply: index %s is not in the row, which runs from 0 to %s", errors.describe(x), width - 1)
end

local function refuse_value(x, value)
  errors.usage("apply: out[%s] must be a number, not %s", x, errors.describe(value))
end

local function nothing() end

---@return fun(map: tectum.Map, is_output: boolean): tectum.Cursor
local function table_cursors()
  local rows = require("tectum.core.rows")
  return function(map, is_output)
    local function outside(_, x)
      refuse_index(x, map.width)
    end
    local row = setmetatable(rows.new(map.width), { __index = outside, __newindex = outside })
    local function read(y)
      rows.read(row, map, y)
    end
    local function write(y)
      local x = rows.write(row, map, y)
      if x then
        refuse_value(x, rawget(row, x))
      end
    end
    return { row = row, enter = is_output and nothing or read, leave = is_output and write or nothing }
  end
end

---@return fun(map: tectum.Map, is_output: boolean): tectum.Cursor
local function view_cursors()
  local ffi, pixels_of, floor = require("ffi"), require("tectum.ffi").pixels, math.floor

  local function check_index(view, x)
    if not (type(x) == "number" and x >= 0 and x < view._width and x == floor(x)) then
      if view._width == 0 then
        errors.usage("apply: a row was used after its callback returned; copy the values that you need")
      end
      refuse_index(x, view._width)
    end
  end

  local Input = ffi.metatype("struct { const float *_pixels; int32_t _width; }", {
    __index = function(view, x)
      check_index(view, x)
      return view._pixels[x]
    end,
    __newindex = function()
      errors.usage("apply: inputs are read-only; write to out, the first argument")
    end,
  })
  local Output = ffi.metatype("struct { float *_pixels; int32_t _width; }", {
    __index = function()
      errors.usage("apply: out is write-only; keep the value in a local variable")
    end,
    __newindex = function(view, x, value)
      check_index(view, x)
      if type(value) ~= "number" then
        refuse_value(x, value)
      end
      view._pixels[x] = value
    end,
  })

  -- An error skips `leave`, so a view that a script kept must hold on to its pixels.
  local owners = setmetatable({}, { __mode = "k" })

  return function(map, is_output)
    local pixels, width = pixels_of(map), map.width
    local view = (is_output and Output or Input)() ---@type any
    owners[view] = map
    local function enter(y)
      view._pixels, view._width = pixels + y * width, width
    end
    local function leave()
      view._width = 0
    end
    return { row = view, enter = enter, leave = leave }
  end
end

local new_cursor = jit and view_cursors() or table_cursors()

---@param out tectum.Map
---@param input any
---@param position integer
local function check_input(out, input, position)
  if not is_map(input) then
    errors.usage("apply: input %s must be a map, not %s", position, errors.describe(input))
  elseif input == out then
    errors.usage("apply: input %s is also the output; write to another map", position)
  elseif input.width ~= out.width or input.height ~= out.height then
    local template = "apply: input %s is %sx%s but the output is %sx%s; resize the input first"
    errors.usage(template, position, input.width, input.height, out.width, out.height)
  end
end

---@param out tectum.Map
---@param fill function
---@param ... tectum.Map
return function(out, fill, ...)
  if not is_map(out) or type(fill) ~= "function" then
    errors.usage(
      "apply: write out:apply(function(out, a, width) ... end, a); the function was %s",
      errors.describe(fill)
    )
  end
  local cursors = { new_cursor(out, true) }
  for position = 1, select("#", ...) do
    local input = select(position, ...)
    check_input(out, input, position)
    cursors[position + 1] = new_cursor(input, false)
  end
  if jit then
    pcall(jit.on, fill, true) -- The prompt turns compilation off for what is typed. A C function refuses.
  end
  local count = #cursors
  local arguments = { [count + 1] = out.width }
  for y = 0, out.height - 1 do
    for i = 1, count do
      cursors[i].enter(y)
      arguments[i] = cursors[i].row
    end
    arguments[count + 2] = y
    fill(unpack(arguments, 1, count + 2))
    for i = 1, count do
      cursors[i].leave(y)
    end
  end
end
