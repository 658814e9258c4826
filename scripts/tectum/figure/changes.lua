--- Marks and names the changes of live settings above a chart.
local cells = require("tectum.results.cells")
local groups = require("tectum.results.groups")
local statistics = require("tectum.results.statistics")
local style = require("tectum.figure.style")
local tables = require("tectum.tables")
local changes = {}

local OFFSETS = { n = 0.5, time = 0, frame = 0 } -- A change comes between saccades n and n + 1.
local MAX_LANES, LANE_HEIGHT, MAX_NAME_WIDTH = 3, 9, 130
local MAX_NAMED, MAX_MARKS = 16, 100
local LINE_PEN, RAMP_PEN = { stroke = style.MUTED, width = 0.5, dash = 2 }, { fill = style.faded(style.MUTED, 0.09) }

---@class tectum.Mark
---@field key string
---@field name string
---@field from number
---@field to number Later than `from` for a ramp.
---@field varies boolean Whether the trials differ in where it is.
---@field lane integer? The row of its name, from the plot upward; none if there was no room.
---@field x number? Where its name starts.

--- Whether a change is the next step of a ramp: a schedule's, or a number that a script sets again and again.
---@param span { first: tectum.Change, last: tectum.Change }
---@param change tectum.Change
---@return boolean
local function continues(span, change)
  local last = span.last
  if type(last.value) ~= "number" or type(change.value) ~= "number" or last.ramp ~= change.ramp then
    return false
  end
  local turns_back = change.ramp and (change.value - last.value) * (last.value - span.first.value) < 0
  return not turns_back and (change.n == last.n + 1 or last.frame ~= nil and change.frame == last.frame + 1)
end

--- One trial's changes, with the many steps of a ramp joined into one.
---@param list tectum.Change[]
---@param column string
---@return { first: tectum.Change, last: tectum.Change }[]
local function join_ramps(list, column)
  local joined, latest = {}, {}
  for _, change in ipairs(list) do
    local span = latest[change.key]
    if span and continues(span, change) then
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
  elseif change.key == "target" and type(change.value) == "table" then
    return "new target"
  end
  return change.key .. (is_ramp and " → " or " = ") .. cells.label(change.value)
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

--- Splits spans of the same name into those that were due at the same moment. A schedule counts in one unit, and
--- the trials agree in that one but not in the others: so it is the unit that gives the fewest groups.
---@param spans table[]
---@param column string
---@return table[][]
local function simultaneous(spans, column)
  local fewest = groups.split(spans, { column })
  for _, unit in ipairs(tables.keys(OFFSETS)) do
    local split = spans[1][unit] and groups.split(spans, { unit }) or fewest
    fewest = #split < #fewest and split or fewest
  end
  return fewest
end

--- The marks on an axis of `column`, each at its median over the trials.
---@param results tectum.Results
---@param column string
---@return tectum.Mark[]
function changes.marks(results, column)
  local offset, spans = OFFSETS[column], {}
  for _, list in ipairs(offset and results.changes[1] and of_shown_trials(results) or {}) do
    local repeats = {}
    for _, span in ipairs(join_ramps(list, column)) do
      local name = name_of(span.last, span.first ~= span.last)
      repeats[name] = (repeats[name] or 0) + 1
      spans[#spans + 1] = tables.merge(span.first, { name = name, repeats = repeats[name], last = span.last })
    end
  end
  local marks = {}
  for _, same in ipairs(groups.split(spans, { "name", "repeats" })) do
    for _, alike in ipairs(simultaneous(same, column)) do
      local starts, ends = {}, {}
      for i, span in ipairs(alike) do
        starts[i], ends[i] = span[column] + offset, span.last[column] + offset
      end
      local from, to = statistics.median(starts), statistics.median(ends)
      marks[#marks + 1] =
        { key = alike[1].key, name = alike[1].name, from = from, to = to, varies = starts[1] ~= starts[#starts] }
    end
  end
  return marks
end

--- Puts a mark's name in the lowest lane that has room for it.
---@param mark tectum.Mark
---@param plot tectum.Axes
---@param lanes { from: number, to: number }[][] What is taken in each.
local function find_lane(mark, plot, lanes)
  local sheet = plot.sheet
  local name = sheet:shorten(mark.name, style.NOTE, MAX_NAME_WIDTH)
  local width, line = sheet:measure(name, style.NOTE), math.max(plot:across(mark.from), plot.left)
  local x = line + 3 + width < sheet.width - style.MARGIN / 2 and line + 3 or math.max(line - 3 - width, 0)
  local wanted = { from = x - 3, to = x + width + 3 }
  for lane = 1, MAX_LANES do
    local is_free = true
    for _, taken in ipairs(lanes[lane] or {}) do
      is_free = is_free and (wanted.from >= taken.to or wanted.to <= taken.from)
    end
    if is_free then
      lanes[lane] = lanes[lane] or {}
      table.insert(lanes[lane], wanted)
      mark.name, mark.lane, mark.x = name, lane, x
      return
    end
  end
end

--- Keeps the marks that are on the axis, and gives their names lanes in which they do not collide.
---@param marks tectum.Mark[]
---@param plot tectum.Axes
---@return tectum.Mark[] shown
---@return number height Of the lanes.
function changes.arrange(marks, plot)
  local sheet, shown, lanes, unnamed, varies = plot.sheet, {}, {}, {}, false
  for _, mark in ipairs(marks) do
    shown[#shown + 1] = mark.to >= plot.x.low and mark.from <= plot.x.high and mark or nil
  end
  for _, mark in ipairs(shown) do
    if #shown <= MAX_NAMED then
      find_lane(mark, plot, lanes)
    end
    unnamed[mark.key], varies = unnamed[mark.key] or not mark.lane or nil, varies or mark.varies
  end
  local keys = table.concat(tables.keys(unnamed), ", ")
  if #shown > MAX_MARKS then
    sheet:note(("Too many to mark: %d changes of %s."):format(#shown, keys))
    return {}, 0
  elseif keys ~= "" then
    sheet:note("Dashed lines without a name are changes of " .. keys .. ".")
  end
  if varies then
    sheet:note("Changes are marked at their median over the trials.")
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
