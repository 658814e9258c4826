--- Services watch and steer the program from outside: the live view, and `tectum attach`.
local services = {}

---@class tectum.Service
---@field adopt fun(g: tectum.Gaze)? Is told of each new gaze.
---@field poll fun(g: tectum.Gaze?)? Gets a turn between the ticks of `g`, and while the prompt is idle.
---@field close fun()? Is called when the command ends.

local all = {} ---@type tectum.Service[]
local busy = {} ---@type table<tectum.Service, boolean>
local latest = setmetatable({}, { __mode = "v" })

--- The service adopts the latest gaze, if there is one already.
---@param service tectum.Service
function services.add(service)
  all[#all + 1] = service
  local g = latest.gaze
  if g and service.adopt then
    service.adopt(g)
  end
end

---@param g tectum.Gaze
function services.adopt(g)
  latest.gaze = g
  for _, service in ipairs(all) do
    if service.adopt then
      service.adopt(g)
    end
  end
end

---@return boolean
function services.any()
  return all[1] ~= nil
end

--- A service may look and wait in its turn, and gets no other meanwhile.
---@param g tectum.Gaze?
function services.poll(g)
  for _, service in ipairs(all) do
    if service.poll and not busy[service] then
      busy[service] = true
      local ok, problem = pcall(service.poll, g)
      busy[service] = nil
      if not ok then
        error(problem, 0)
      end
    end
  end
end

--- Closes and forgets them all.
function services.close()
  while all[1] do
    local service = table.remove(all)
    if service.close then
      service.close()
    end
  end
end

return services
