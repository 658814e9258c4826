--- Marks and names the changes of live settings above a chart.
local cells = require("tectum.results.cells")
local groups = require("tectum.results.groups")
local statistics = require("tectum.results.statistics")
local style = require("tectum.figure.style")
local tables = require("tectum.tables")
local changes = {}

local OFFSETS = { n = 0.5, time = 0, frame = 0 } -- A change comes between saccades n and n + 1.
local MAX_LANES, LANE_HEIGHT, MAX_NAME_WIDTH, MAX_MARKS = 3, 9, 130, 200
local LINE_PEN, RAMP_PEN = { stroke = style.MUTED, width = 0.5, dash = 2 }, { fill = style.faded(style.MUTED, 0.09) }

---@class tectum.Mark
---@field key string
---@field name string
---@field from number
---@field to number Later than `from` for a ramp.
---@field lane integer? The row of its name, from the plot upward; none if there was no room.
---@field x number? Where its name starts.

--- One trial's changes, with the many steps of a ramp joined into one.
---@param list tectum.Change[]
---@param column string
---@return { first: tectum.Change, last: tectum.Change }[]
local function join_ramps(list, column)
  local joined, latest = {}, {}
  for _, change in ipairs(list) do
    local span = latest[change.key]
    local last = span and type(span.last.value) == "number" and type(change.value) == "number" and span.last
    if last and (last.ramp or change.n == last.n + 1) then
      span.last = change
    elseif type(change[column]) == "number" then
      latest[change.key] = { first = change, last = change }
      joined[#joined + 1] = latest[change.key]
    end
  end
  return joined
end

---@param change tectum.Change
---@param is_ramp boolean
---@return string
local function name_of(change, is_ramp)
  if type(change.value) == "boolean" then
    return change.key .. (change.value and " on" or " off")
  end
  return change.key .. (is_ramp and " → " or " = ") .. cells.rounded(change.value)
end

--- The changes of each trial that has rows.
---@param results tectum.Results
---@return tectum.Change[][]
local function of_shown_trials(results)
  local function trial_key(rows)
    return cells.text(groups.values(rows, results.axes))
  end
  local shown, lists = {}, {}
  for _, rows in ipairs(groups.split(results.rows, results.axes)) do
    shown[trial_key(rows)] = true
  end
  for _, list in ipairs(groups.split(results.changes, results.axes)) do
    lists[#lists + 1] = shown[trial_key(list)] and list or nil
  end
  return lists
end

--- The marks on an axis of `column`. Trials make the same change at different times, so each is at its median,
--- except on the axis where they agree with others.
---@param results tectum.Results
---@param column string?
---@return tectum.Mark[]
function changes.marks(results, column)
  local offset, spans = OFFSETS[column], {}
  for _, list in ipairs(offset and results.changes[1] and of_shown_trials(results) or {}) do
    local repeats = {}
    for _, span in ipairs(join_ramps(list, column)) do
      local name = name_of(span.last, span.first ~= span.last)
      repeats[name] = (repeats[name] or 0) + 1
      spans[#spans + 1] = tables.merge(span, { name = name, repeats = repeats[name], n = span.first.n })
    end
  end
  local marks = {}
  for _, same in ipairs(groups.split(spans, { "name", "repeats" })) do
    -- Unless each trial has its own count of saccades, the counts were chosen, and are different changes.
    local by_count = groups.split(same, { "n" })
    for _, alike in ipairs(#by_count <= #same / 2 and by_count or { same }) do
      local starts, ends = {}, {}
      for i, span in ipairs(alike) do
        starts[i], ends[i] = span.first[column] + offset, span.last[column] + offset
      end
      local from, to = statistics.median(starts), statistics.median(ends)
      marks[#marks + 1] = { key = alike[1].first.key, name = alike[1].name, from = from, to = to }
    end
  end
  return marks
end

--- Keeps the marks that are on the axis, and gives their names lanes in which they do not collide.
---@param marks tectum.Mark[]
---@param plot tectum.Axes
---@return tectum.Mark[] shown
---@return number height Of the lanes.
function changes.arrange(marks, plot)
  local sheet, shown, lanes, unnamed = plot.sheet, {}, {}, {}
  local function is_free(lane, from, to)
    for _, taken in ipairs(lanes[lane] or {}) do
      if from < taken.to and to > taken.from then
        return false
      end
    end
    return true
  end
  for _, mark in ipairs(marks) do
    if mark.to >= plot.x.low and mark.from <= plot.x.high then
      local name = sheet:shorten(mark.name, style.NOTE, MAX_NAME_WIDTH)
      local width = sheet:measure(name, style.NOTE)
      local x = math.min(math.max(plot:across(mark.from), plot.left) + 3, sheet.width - style.MARGIN / 2 - width)
      for lane = 1, MAX_LANES do
        if not mark.lane and is_free(lane, x - 3, x + width + 2) then
          lanes[lane] = lanes[lane] or {}
          table.insert(lanes[lane], { from = x - 3, to = x + width + 2 })
          mark.name, mark.lane, mark.x = name, lane, x
        end
      end
      shown[#shown + 1], unnamed[mark.key] = mark, unnamed[mark.key] or not mark.lane or nil
    end
  end
  local keys = table.concat(tables.keys(unnamed), ", ")
  if #shown > MAX_MARKS then
    sheet:note(("Too many to mark: %d changes of %s."):format(#shown, keys))
    return {}, 0
  elseif keys ~= "" then
    sheet:note("Dashed lines without a name are changes of " .. keys .. ".")
  end
  return shown, #lanes * LANE_HEIGHT
end

---@param marks tectum.Mark[]
---@param plot tectum.Axes
function changes.draw(marks, plot)
  local sheet = plot.sheet
  for _, mark in ipairs(marks) do
    local from, to = math.max(plot:across(mark.from), plot.left), math.min(plot:across(mark.to), plot.right)
    if to > from then
      sheet:rectangle(from, plot.top, to, plot.bottom, RAMP_PEN)
    end
    sheet:segment(from, plot.bottom, from, plot.top - (mark.lane or 0) * LANE_HEIGHT, LINE_PEN)
  end
  for _, mark in ipairs(marks) do
    if mark.lane then
      local y, width = plot.top - (mark.lane - 0.5) * LANE_HEIGHT - 1, sheet:measure(mark.name, style.NOTE)
      sheet:rectangle(mark.x - 1, y - 4, mark.x + width + 1, y + 4, { fill = style.WHITE }) -- Over other marks' lines.
      sheet:text(mark.x, y, mark.name, style.NOTE)
    end
  end
end

return changes
