---@meta tectum.core.bootstrap
local core = {}

---@param sums number[]
---@param counts integer[]
---@param resamples integer
---@param cut integer
---@param seed integer
---@return number low
---@return number high
function core.means(sums, counts, resamples, cut, seed) end

return core
