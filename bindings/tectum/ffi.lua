--- tectum.ffi: the core's C functions and raw pixels, under LuaJIT. Nothing here checks bounds.
local errors = require("tectum.errors")
if not rawget(_G, "jit") then
  errors.usage("tectum.ffi needs LuaJIT, and this is %s; run the script with tectum-jit or luajit", _VERSION)
end

local ffi = require("ffi")
local is_image = require("tectum.image").is_image
local is_map = require("tectum.map").is_map
local unpack = require("tectum.tables").unpack
require("tectum.cdef")

local raw = {}

--- Every function and constant of tectum.h.
---@type any
raw.C = ffi.load("libtectum.so")

local MAP, IMAGE = ffi.typeof("tec_map *"), ffi.typeof("tec_image *")
local KINDS = { [raw.C.TEC_EINVAL] = "usage", [raw.C.TEC_EDEVICE] = "device", [raw.C.TEC_ETIMEOUT] = "timeout" }

-- Pointer -> the picture that it points into, which so lives as long as the pointer does.
local owners = setmetatable({}, { __mode = "k" })

--- The picture as a `tec_map *` or `tec_image *`, for the functions of `C`. Keeps the picture alive.
---@param picture tectum.Map|tectum.Image
---@return any
function raw.view(picture)
  if not (is_map(picture) or is_image(picture)) then
    errors.usage("tectum.ffi: the picture must be a map or an image, not %s", errors.describe(picture))
  end
  local view = ffi.cast(is_map(picture) and MAP or IMAGE, picture)
  owners[view] = picture
  return view
end

--- The first pixel, as a `float *` or `uint8_t *`. It keeps the picture alive; pointers derived from it do not.
---@param picture tectum.Map|tectum.Image
---@return any pixels
---@return integer stride Elements from one row to the next.
function raw.pixels(picture)
  local view = raw.view(picture)
  local pixels = view.data
  owners[pixels] = picture
  return pixels, view.stride
end

--- Calls a function of `C` whose last parameter is a `tec_error *`, and raises if it fails.
---@param name string
---@param ... any The other arguments. Maps and images become their views.
function raw.call(name, ...)
  local arguments, count = { ... }, select("#", ...)
  for i = 1, count do
    if type(arguments[i]) == "userdata" then
      arguments[i] = raw.view(arguments[i])
    end
  end
  local err = ffi.new("tec_error") ---@type any
  arguments[count + 1] = err
  local status = tonumber(raw.C[name](unpack(arguments, 1, count + 1)))
  if status ~= raw.C.TEC_OK then
    errors.raise(KINDS[status] or "io", "%s", ffi.string(err.message))
  end
end

return raw
