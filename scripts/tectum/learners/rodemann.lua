--- The settings of Rodemann, Joublin and Goerick's learner (2006). Sizes in px hold for a 348x256 image, and
--- scale with the diagonal.
local rodemann = {}

---@param default number
---@param min number
---@param max number
---@param help string
---@return tectum.Setting
local function papers(default, min, max, help)
  return { type = "number", default = default, min = min, max = max, origin = "paper", live = true, help = help }
end

---@param default number
---@param max number
---@param help string
---@return tectum.Setting
local function optional(default, max, help)
  return { type = "number", default = default, min = 0, max = max, off = true, live = true, help = help }
end

---@type table<string, tectum.Setting>
rodemann.fields = {
  patch = {
    type = "integer",
    default = 51,
    min = 3,
    max = 128,
    origin = "paper",
    help = "Side of the fovea that is searched for, px (Eq. 1).",
  },
  alpha = papers(0.8, 0, 1, "Step size of learning (Eq. 2)."),
  c_s = papers(20, 0, 1000, "Slope of the confidence against the best score (Eq. 3)."),
  c_t = papers(0.75, 0, 1, "Score at which the confidence is one half (Eq. 3)."),
  rival_ratio = papers(
    0.9,
    0.01,
    1,
    "How near the best score another place must come to lower the confidence (Eq. 4)."
  ),
  sigma_max = papers(0.3, 0.001, 10, "Widest neighborhood that learns, as a share of the image's width (Eq. 5)."),
  s = papers(20, 0, 1000, "Slope of the neighborhood's width against the mean error (Eq. 5)."),
  t = papers(0.2, 0, 2, "Mean error, as a share of half the diagonal, at which the width is half its largest (Eq. 5)."),
  gate = optional(0.01, 1, "Share of the pixels that may change during a fixation before the saccade is skipped."),
  gate_level = {
    type = "number",
    default = 15,
    min = 0,
    max = 255,
    live = true,
    help = "Gray levels by which a pixel must differ to count as changed.",
  },
  peak_radius = optional(10, 432, "D1: rivals must lie this many px from the peak, and are judged by 1 - score."),
  slope = {
    type = "boolean",
    default = true,
    help = "D2: pull the neighborhood toward a fitted plane, not toward one move.",
  },
  sigma_min = optional(60, 432, "D3: narrowest neighborhood that learns, px."),
  verify = optional(0.7, 1, "D4: how well the two whole views must correlate under a match before it is trusted."),
}

return rodemann
