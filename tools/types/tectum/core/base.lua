---@meta tectum.core.base
local base = {}

---@type string
base.isa = nil

---@type string
base.version = nil

---@param value number
---@param decimals integer?
---@return string
function base.format(value, decimals) end

---@return number seconds
function base.clock() end

---@param seed integer
---@param stream integer?
---@return fun(low: number?, high: number?): number
function base.generator(seed, stream) end

return base
