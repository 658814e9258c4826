--- Inhibition of return over whole things, which stays on them when the head turns.
local view = require("tectum.view")
local returns = {}

local MEMORY_SPANS = 4 -- Time constants after which a fixation is forgotten.

---@class tectum.Fixation
---@field point tectum.Point
---@field box tectum.Box
---@field pose tectum.Pose?
---@field time number

---@class tectum.Returns
---@field private network any
---@field private size tectum.Size
---@field private cells tectum.Size
---@field private settings table
---@field private learner tectum.Learner?
---@field private fixations tectum.Fixation[]
local Returns = {}
Returns.__index = Returns

---@param network any
---@param size tectum.Size
---@param values table The live settings.
---@param learner tectum.Learner?
---@return tectum.Returns
function returns.new(network, size, values, learner)
  local cells = network:inhibition()
  return setmetatable(
    { network = network, size = size, cells = cells, settings = values, learner = learner, fixations = {} },
    Returns
  )
end

---@private
---@param fixation tectum.Fixation
---@param point tectum.Point Where its point is now. Its box goes along.
---@param strength number
function Returns:draw(fixation, point, strength)
  local box = fixation.box
  local first = { x = box.x + point.x - fixation.point.x, y = box.y + point.y - fixation.point.y }
  local last = { x = first.x + box.width - 1, y = first.y + box.height - 1 }
  local size, cells = self.size, self.cells
  self.network:inhibit(view.rescale(point, size, cells), strength)
  self.network:inhibit_area(view.rescale(first, size, cells), view.rescale(last, size, cells), strength)
end

--- Inhibits a winner, and on a head remembers it.
---@param point tectum.Point
---@param box tectum.Box
---@param pose tectum.Pose?
---@param time number
function Returns:add(point, box, pose, time)
  local fixations, span_s = self.fixations, self.settings.inhibition
  local fixation = { -- Copies, since the winner belongs to the script.
    point = { x = point.x, y = point.y },
    box = { x = box.x, y = box.y, width = box.width, height = box.height },
    pose = pose,
    time = time,
  }
  if span_s then
    self:draw(fixation, point, 1)
  end
  fixations[#fixations + 1] = pose and fixation
  while fixations[1] and time - fixations[1].time >= MEMORY_SPANS * (span_s or 0) do
    table.remove(fixations, 1)
  end
end

--- Draws it all for a new pose. Each fixation's direction is worked out afresh, so that the memory improves
--- with the learner.
---@param pose tectum.Pose
---@param time number
function Returns:redraw(pose, time)
  self.network:clear_inhibition()
  for _, fixation in ipairs(self.settings.inhibition and self.fixations or {}) do
    local point = view.transfer(self.learner, fixation.point, fixation.pose, pose, self.size)
    if point then
      self:draw(fixation, point, math.exp((fixation.time - time) / self.settings.inhibition))
    end
  end
end

return returns
