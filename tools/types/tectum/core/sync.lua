---@meta tectum.core.sync
local core = {}

---@class tectum.SyncBuffers
local Buffers = {}

---@param stream integer
---@param index integer
---@param ticket integer
---@param time number
---@param packets table<integer, any> Loses the tickets that are released.
function Buffers:push(stream, index, ticket, time, packets) end

---@param index integer
---@param now number
---@return table<integer, tectum.SyncEntry>? entries
---@return ("not yet"|"too old")? reason
---@return integer? oldest
function Buffers:pull(index, now) end

---@param now number
---@return tectum.SyncStatus
---@return tectum.StreamStatus[]
function Buffers:status(now) end

---@param scheme string
---@param streams integer
---@param settings table
---@return tectum.SyncBuffers
function core.new(scheme, streams, settings) end

return core
