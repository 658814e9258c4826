--- The search policy: scans the head's whole range for the target, and reports where it is, or that it is absent.
local errors = require("tectum.errors")
local heads = require("tectum.head")
local topdown = require("tectum.attention.topdown")
local view = require("tectum.view")
local search = {}

local AXES = { "pan", "tilt" }
local SPACING = 0.6 -- Of the image's shorter side. Views then overlap at any roll of the camera.
local FEWEST_STEPS, UNCALIBRATED_STEPS, MOST_STEPS = 2, 8, 40 -- Across an axis' range.
local WARM_UP_LOOKS, WARM_UP_REACH = 12, 0.1 -- Of the range: near enough for two views to overlap.
local CENTERING_LOOKS, CENTERED = 3, 0.02 -- Of the image's width.

---@type table<string, tectum.Setting>
search.fields = {
  least = {
    type = "number",
    min = 0,
    max = 1,
    default = topdown.PRESENT,
    live = true,
    help = "The target is absent if nothing in the whole range matches it this well.",
  },
  sure = {
    type = "number",
    min = 0,
    max = 1,
    default = 0.8,
    live = true,
    help = "A match this good ends the scan at once.",
  },
  stop = {
    type = "boolean",
    default = true,
    live = true,
    help = "Whether the verdict ends the run. Otherwise the head stays on the target, and searches anew if it is lost.",
  },
}

---@class tectum.Finding
---@field found boolean
---@field match number The best that was seen.
---@field pan number? The direction of the target.
---@field tilt number?

---@param g tectum.Gaze
---@return boolean
local function is_calibrated(g)
  local learner = g.learner --[[@as table]]
  return learner.name == "calibrated" or learner.report ~= nil and learner:report().calibrated
end

--- Whether `aim` gives trial moves, which say nothing about the width of the view.
---@param g tectum.Gaze
---@return boolean
local function is_guessing(g)
  return g.learner.name == "geometric" and not is_calibrated(g)
end

--- The poses along an axis, from the end that is nearer the head.
---@param g tectum.Gaze
---@param axis string
---@return number[]
local function stops_along(g, axis)
  local range, fovea = g.head.limits[axis], view.fovea(g.size)
  local reach = SPACING * math.min(g.size.width, g.size.height) / 2
  local function turn_across(x, y)
    return g:aim({ x = fovea.x + x, y = fovea.y + y })[axis] - g:aim({ x = fovea.x - x, y = fovea.y - y })[axis]
  end
  local spacing = math.max(1e-9, math.sqrt(turn_across(reach, 0) ^ 2 + turn_across(0, reach) ^ 2))
  local steps = is_guessing(g) and 0 or math.ceil((range.max - range.min) / spacing)
  steps = math.max(is_calibrated(g) and FEWEST_STEPS or UNCALIBRATED_STEPS, math.min(steps, MOST_STEPS))
  local first, last, stops = range.min, range.max, {}
  if g.head:pose()[axis] > (first + last) / 2 then
    first, last = last, first
  end
  for step = 0, first == last and 0 or steps do
    stops[step + 1] = first + (last - first) * step / steps
  end
  return stops
end

--- Row after row, back and forth.
---@param g tectum.Gaze
---@return tectum.Pose[]
local function scan_poses(g)
  local pans, poses = stops_along(g, "pan"), {}
  for row, tilt in ipairs(stops_along(g, "tilt")) do
    for column = 1, #pans do
      poses[#poses + 1] = { pan = pans[row % 2 == 1 and column or #pans + 1 - column], tilt = tilt }
    end
  end
  return poses
end

---@param g tectum.Gaze
---@return tectum.Pose
local function warm_up_pose(g)
  local pose = heads.pose_of(g.head)
  for _, axis in ipairs(AXES) do
    local reach = WARM_UP_REACH * (g.head.limits[axis].max - g.head.limits[axis].min)
    pose[axis] = pose[axis] + g.random(-reach, reach)
  end
  return heads.clamp(g.head.limits, pose)
end

---@class tectum.Candidate
---@field match number
---@field pose tectum.Pose? From which it was seen.
---@field point tectum.Point?

--- The best match in view.
---@param g tectum.Gaze
---@return tectum.Candidate
local function candidate_in_view(g)
  local seen = g.settings.target and g:find(0) or nil
  return { match = seen and seen.match or 0, pose = heads.pose_of(g.head), point = seen and { x = seen.x, y = seen.y } }
end

---@param g tectum.Gaze
---@param candidate tectum.Candidate
---@return tectum.Pose
local function direction_of(g, candidate)
  return g.learner:aim(candidate.point, candidate.pose)
end

--- Whether a look would bring a candidate in view any nearer the fovea.
---@param g tectum.Gaze
---@param candidate tectum.Candidate
---@return boolean
local function is_off_center(g, candidate)
  local goal = heads.clamp(g.head.limits, direction_of(g, candidate))
  local landing = view.locate(g.learner, goal, candidate.pose, g.size)
  return not landing or view.distance(landing, view.fovea(g.size)) > CENTERED * g.size.width
end

--- Brings a candidate in view to the fovea. Returns its last sighting, with its best match.
---@param g tectum.Gaze
---@param candidate tectum.Candidate
---@param least number
---@return tectum.Candidate
local function center(g, candidate, least)
  for _ = 1, CENTERING_LOOKS do
    g:look { x = candidate.point.x, y = candidate.point.y, channel = "topdown" }
    local seen = candidate_in_view(g)
    if not seen.point or seen.match < least then
      break
    end
    seen.match, candidate = math.max(seen.match, candidate.match), seen
    if not is_off_center(g, seen) then
      break
    end
  end
  return candidate
end

--- The best candidate of the whole range, or the first that is `sure`. A swap of the target cuts it short.
---@param g tectum.Gaze
---@param sure number
---@return tectum.Candidate
local function scan(g, sure)
  local wanted, best = g.settings.target, candidate_in_view(g)
  local function visit(pose)
    g:look(pose)
    local seen = g.settings.target == wanted and candidate_in_view(g) or best
    best = seen.match > best.match and seen or best
  end

  for _ = 1, WARM_UP_LOOKS do -- The scan's spacing and the report both need a true aim.
    if g.settings.learn and not is_calibrated(g) then
      visit(warm_up_pose(g))
    end
  end
  repeat -- A scan that was planned on a guess starts again once the width of the view is known.
    local was_guessing = is_guessing(g)
    for _, pose in ipairs(scan_poses(g)) do
      if best.match < sure and g.settings.target == wanted and is_guessing(g) == was_guessing then
        visit(pose)
      end
    end
  until is_guessing(g) == was_guessing
  return best
end

--- Goes back to a candidate and centers it; nil if it is no longer there.
---@param g tectum.Gaze
---@param candidate tectum.Candidate
---@param least number
---@return tectum.Candidate?
local function revisit(g, candidate, least)
  if view.turn(candidate.pose, g.head:pose()) > 0 then
    g:look(candidate.pose)
  end
  local seen = candidate_in_view(g)
  if seen.point and seen.match >= least then
    seen.match = math.max(seen.match, candidate.match)
    return center(g, seen, least)
  end
end

--- The best candidate, with the head on it if it is good enough.
---@param g tectum.Gaze
---@param values table
---@return tectum.Candidate
local function locate(g, values)
  local best = scan(g, values.sure)
  if not best.point or best.match < values.least then
    return best
  end
  local there = revisit(g, best, values.least)
  if not there then -- It moves, so the next sighting must be taken at once.
    local again = scan(g, values.least)
    there = again.point and again.match >= values.least and revisit(g, again, values.least) or nil
  end
  return there or best
end

--- Keeps the head on the target for as long as it is seen.
---@param g tectum.Gaze
---@param values table
local function watch(g, values)
  local wanted = g.settings.target
  while g:wait("frame") and g.settings.target == wanted and g:find(values.least) do
    local seen = candidate_in_view(g)
    if is_off_center(g, seen) then
      center(g, seen, values.least)
    end
  end
end

---@param g tectum.Gaze
---@param values table
function search.run(g, values)
  if not g.settings.target then
    errors.usage("policy search: there is nothing to search for; give target = T.target(image, box)")
  end
  g:wait("frame") -- Attention has seen nothing yet if the run began blind, or with a saccade.
  local wanted = g.settings.target
  local best = locate(g, values)
  if not wanted or g.settings.target ~= wanted then
    return
  end
  local found = best.point ~= nil and best.match >= values.least
  local direction = found and direction_of(g, best) or {}
  g.search = { found = found, match = best.match, pan = direction.pan, tilt = direction.tilt }
  local row = g.rows[#g.rows] or {}
  row.found, row.match, row.target_pan, row.target_tilt = found, best.match, direction.pan, direction.tilt
  if values.stop then
    g:stop()
  elseif found then
    watch(g, values)
  end
end

return search
