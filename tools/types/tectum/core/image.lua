---@meta tectum.core.image
local core = {}

---@type table
core.methods = nil

---@param width integer
---@param height integer
---@param format "gray"|"rgb"
---@param data string
---@return tectum.Image
function core.from_bytes(width, height, format, data) end

---@param value any
---@return boolean
function core.is_image(value) end

return core
