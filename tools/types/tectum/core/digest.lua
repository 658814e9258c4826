---@meta tectum.core.digest
local digest = {}

---@param text string
---@return string sha256
function digest.of_text(text) end

---@param path string
---@return string sha256
function digest.of_file(path) end

return digest
