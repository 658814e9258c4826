--- T.target: what to look for, as plain data.
local base = require("tectum.core.base")
local core = require("tectum.core.guide")
local errors = require("tectum.errors")
local image = require("tectum.image")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local view = require("tectum.view")
local target = {}

local FORMAT = { name = "target", version = 1 }
local MAX_EXAMPLES = 8
local TRAITS = { "intensity", "red_green", "blue_yellow", "vertical", "rising", "horizontal", "falling" }
local RISING, FALLING, PARTS_A_SIDE = 5, 7, 5
local TYPED_INTENSITY = 0.5 -- Its weight in a typed color, which says little about the light.

---@type table<string, tectum.Setting>
local FEATURES = {
  intensity = { type = "number", min = 0, max = 1, help = "(r + g + b) / 3, with each from 0 to 1." },
  red_green = { type = "number", min = -1, max = 1, help = "(r - g) / max(r, g, b, 0.25)." },
  blue_yellow = { type = "number", min = -1, max = 1, help = "(b - (r + g) / 2) / max(r, g, b, 0.25)." },
}
for position = 4, #TRAITS do
  local help = "The strength of " .. TRAITS[position] .. " edges; a sharp one has about 0.4."
  FEATURES[TRAITS[position]] = { type = "number", min = 0, max = 1, help = help }
end

target.schema = settings.declare("target", {
  color = { type = "string", help = "As '#rrggbb'." },
  features = { type = "table", fields = FEATURES, help = "Any of these; or a list of them in the order of printing." },
  file = { type = "string", help = "A saved target." },
  examples = { type = "table", help = "Those of another target." },
})

local BOX = settings.declare("target: box", {
  x = { type = "number", required = true, help = "The left column." },
  y = { type = "number", required = true, help = "The top row." },
  width = { type = "number", min = 1, required = true, help = "Px." },
  height = { type = "number", min = 1, required = true, help = "Px." },
})

---@class tectum.Target
---@field examples table[] As tec_example in core/tectum.h.
local Target = {}
Target.__index = Target

---@param path string
function Target:save(path)
  if getmetatable(self) ~= Target or type(path) ~= "string" then
    errors.usage('save: write target:save("name.json"); the path was %s', errors.describe(path))
  end
  require("tectum.stored").save(path, FORMAT, { examples = self.examples })
end

--- Each example's known features and, in px of a 320x240 view, its size.
function Target:__tostring()
  local texts = {}
  for position, example in ipairs(self.examples) do
    local words = {}
    for trait, name in ipairs(TRAITS) do
      words[#words + 1] = example.weights[trait] > 0 and name .. " = " .. base.format(example.mean[trait], 2) or nil
    end
    local size = example.width and base.format(example.width, 0) .. "x" .. base.format(example.height, 0) .. " " or ""
    texts[position] = size .. "{ " .. table.concat(words, ", ") .. " }"
  end
  return "target " .. table.concat(texts, " or ")
end

--- Boxes from trackers and truth files may have fractions, other keys, and overhang the image.
---@param box any
---@param picture tectum.Image
---@return tectum.Box
local function checked_box(box, picture)
  if type(box) ~= "table" or box[1] then
    errors.usage("target: a box must be { x = , y = , width = , height = }, not %s", errors.describe(box))
  end
  box = BOX:resolve { x = box.x, y = box.y, width = box.width, height = box.height }
  local inside = view.clip(box, picture)
  if not inside then
    local template = "target: the %sx%s box at x = %s, y = %s lies outside the %sx%s image"
    errors.usage(template, box.width, box.height, box.x, box.y, picture.width, picture.height)
  end
  return inside --[[@as tectum.Box]]
end

---@param picture tectum.Image
---@param given any A box or a list of them.
---@return table[]
local function learned(picture, given)
  local boxes = {}
  for position, box in ipairs(type(given) == "table" and type(given[1]) == "table" and given or { given or false }) do
    boxes[position] = checked_box(box or nil, picture)
  end
  return core.learn(picture, boxes)
end

---@param features table<string, number>
---@param intensity_weight number
---@return table[]
local function typed(features, intensity_weight)
  if not next(features) then
    errors.usage("target: features is empty; give any of %s", table.concat(TRAITS, ", "))
  end
  local mean, weights = {}, {}
  for trait, name in ipairs(TRAITS) do
    mean[trait], weights[trait] = features[name] or 0, features[name] and (trait == 1 and intensity_weight or 1) or 0
  end
  return { { mean = mean, weights = weights, target = { tables.merge(mean) } } }
end

---@param color string
---@return table<string, number>
local function features_of(color)
  local digits = { color:match("^#(%x%x)(%x%x)(%x%x)$") }
  if #digits == 0 then
    errors.usage("target: color must be '#rrggbb', such as '#c8641e', not %s", errors.describe(color))
  end
  local r, g, b = tonumber(digits[1], 16) / 255, tonumber(digits[2], 16) / 255, tonumber(digits[3], 16) / 255
  local scale = math.max(r, g, b, 0.25)
  return { intensity = (r + g + b) / 3, red_green = (r - g) / scale, blue_yellow = (b - (r + g) / 2) / scale }
end

--- A list of features, by name.
---@param features any
---@return any
local function named(features)
  if type(features) ~= "table" or #features == 0 or #features > #TRAITS then
    return features
  end
  local by_name = tables.merge(features)
  for trait = 1, #features do
    by_name[TRAITS[trait]], by_name[trait] = features[trait], nil
  end
  return by_name
end

---@param examples any
local function check_examples(examples)
  core.new(1, 1, examples, { method = "dense" }):close()
end

---@param path string
---@return table[]
local function loaded(path)
  local examples = require("tectum.stored").load(path, FORMAT).examples
  local ok, problem = pcall(check_examples, examples)
  if not ok then
    errors.raise("io", "'%s' is damaged: %s", path, problem --[[@as tectum.Error]].message)
  end
  return examples
end

---@param given table
---@return table[]
local function described(given)
  local keys = target.schema:resolve(tables.merge(given, { features = named(given.features) }))
  if #tables.keys(keys) ~= 1 then
    errors.usage("target: give one of color, features and file; or an image and a box")
  end
  return keys.color and typed(features_of(keys.color), TYPED_INTENSITY)
    or keys.features and typed(keys.features, 1)
    or keys.file and loaded(keys.file)
    or keys.examples
end

---@param source any
---@param boxes any
---@return table[]
local function examples_of(source, boxes)
  if image.is_image(source) then
    return learned(source, boxes)
  elseif type(source) == "string" and boxes == nil then
    return described(source:sub(1, 1) == "#" and { color = source } or { file = source })
  elseif type(source) ~= "table" then
    local template = "target: give an image and a box, { color = '#c8641e' } or a saved target's path, not %s"
    errors.usage(template, errors.describe(source))
  elseif image.is_image(source[1]) then
    return learned(source[1], source[2])
  elseif type(source[1]) == "number" then
    return described { features = source }
  end
  return described(source)
end

--- A learned example as it looks in a flipped image.
---@param example table
---@param axes string "x", "y" or "xy".
---@return table
local function flipped(example, axes)
  local function traits_of(traits)
    return tables.merge(traits, axes ~= "xy" and { [RISING] = traits[FALLING], [FALLING] = traits[RISING] } or nil)
  end
  local function place(position, axis)
    return axes:find(axis) and PARTS_A_SIDE - 1 - position or position
  end
  local copy = tables.merge(example, { weights = traits_of(example.weights), mean = traits_of(example.mean) })
  copy.target, copy.background, copy.parts = {}, {}, {}
  for _, kind in ipairs { "target", "background" } do
    for position, traits in ipairs(example[kind]) do
      copy[kind][position] = traits_of(traits)
    end
  end
  for part = 0, #example.parts - 1 do
    local row, column = math.floor(part / PARTS_A_SIDE), part % PARTS_A_SIDE
    copy.parts[part + 1] = traits_of(example.parts[place(row, "y") * PARTS_A_SIDE + place(column, "x") + 1])
  end
  return copy
end

--- The examples, and as many of their flipped forms as there is room for.
---@param examples table[]
---@param axes string?
---@return table[]
function target.either_way_up(examples, axes)
  local both = tables.merge(examples)
  for _, example in ipairs(examples) do
    if axes and example.parts and #both < MAX_EXAMPLES then
      both[#both + 1] = flipped(example, axes)
    end
  end
  return both
end

--- A target from an image and one box or several; from { color = }, { features = } or { file = }; or from a list
--- of targets, any of which will do.
---@param source any
---@param boxes tectum.Box|tectum.Box[]|nil
---@return tectum.Target
function target.new(source, boxes)
  if getmetatable(source) == Target then
    return source
  end
  local is_list = type(source) == "table" and (type(source[1]) == "table" or type(source[1]) == "string")
  local examples = {}
  for _, member in ipairs(is_list and source or { source or false }) do
    for _, example in ipairs(examples_of(member or nil, boxes)) do
      examples[#examples + 1] = example
    end
    if #examples > MAX_EXAMPLES then
      errors.usage("target: there may be up to %s examples; leave some out", MAX_EXAMPLES)
    end
  end
  check_examples(examples)
  return setmetatable({ examples = examples }, Target)
end

return target
