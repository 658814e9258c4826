--- The cameras and heads of gazes. A real device has one owner, so gazes that name the same one share it: a script
--- that makes two gazes then runs on a robot as it does on the simulator.
local cells = require("tectum.results.cells")
local devices = {}

local open = setmetatable({}, { __mode = "k" }) ---@type table<table, { text: string, place: string? }>

--- Opens a device, or gives the real one that is open with the same settings. One with other settings is closed first.
---@param kind { new: fun(described: any): table } tectum.camera or tectum.head.
---@param described any
---@return table
function devices.open(kind, described)
  if
    type(described) ~= "table"
    or type(described[1]) ~= "string"
    or described[1] == "sim"
    or described[1] == "file"
  then
    return kind.new(described)
  end
  local text = cells.text(described)
  local place = described.device and described[1] .. " " .. tostring(described.device)
  for device, entry in pairs(open) do
    if entry.text == text then
      return device
    elseif place and entry.place == place then
      device:close()
    end
  end
  local device = kind.new(described)
  if device.live or not device.simulated then
    local close = device.close
    open[device] = { text = text, place = place }
    device.close = function(...)
      open[device] = nil
      return close(...)
    end
  end
  return device
end

return devices
