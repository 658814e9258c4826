--- The run that this process belongs to, as the rest of the library sees it. Outside a run, all of this does nothing.
local current = {}

--- Gives the run folder its copy of a file that was just saved.
---@param path string
---@param kind "table"|"figure"|"video"
---@param preview string? The bytes of a twin that a browser can show, for a figure that it cannot.
---@param preview_extension string? Such as ".svg".
function current.keep(path, kind, preview, preview_extension)
  if current.run then
    current.run:keep(path, kind, preview, preview_extension)
  end
end

return current
