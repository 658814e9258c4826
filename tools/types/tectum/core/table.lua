---@meta tectum.core.table
local core = {}

---@param text string
---@param position integer
---@param separator string
---@return string[]? cells
---@return any next_position Or, without cells, the cause.
---@return integer lines
function core.record(text, position, separator) end

---@param path string
---@param text string
function core.save(path, text) end

return core
