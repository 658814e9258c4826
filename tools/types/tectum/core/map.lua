---@meta tectum.core.map
local core = {}

---@type table
core.methods = nil

---@param width integer
---@param height integer
---@return tectum.Map
function core.zeros(width, height) end

---@param map tectum.Map
---@param low number
---@param high number
---@return tectum.Image
function core.to_image(map, low, high) end

---@param map tectum.Map
---@param width integer
---@param height integer
---@return tectum.Map
function core.smooth_resize(map, width, height) end

---@param value any
---@return boolean
function core.is_map(value) end

return core
