--- What each departure from Rodemann et al.'s printed algorithm buys. docs/saccades.md explains them.
---
---     tectum run experiments/papers/rodemann_departures.lua -- [PANORAMA...]
local T = require("tectum")
local setup = require("rodemann_setup")

local FORMS = {
  ["as printed"] = { "rodemann", peak_radius = false, slope = false, sigma_min = false, verify = false },
  ["D1"] = { "rodemann", slope = false, sigma_min = false, verify = false },
  ["D2"] = { "rodemann", peak_radius = false, sigma_min = false, verify = false },
  ["D1-2"] = { "rodemann", sigma_min = false, verify = false },
  ["D1-3"] = { "rodemann", verify = false },
  ["D1-4"] = { "rodemann" },
}

local axes = { form = { "as printed", "D1", "D2", "D1-2", "D1-3", "D1-4" }, scene = setup.scenes, seed = T.range(3) }
local results = T.sweep(axes, function(p)
  return setup.gaze(p, FORMS[p.form]):run { saccades = 100 }:where { n = T.range(71, 100) }
end)

results:plot { kind = "bar", x = "form", y = "true_error", file = "departures.pdf" }
local function errors(form)
  return results:where { form = form }:trials("true_error")
end
for _, form in ipairs { "as printed", "D1", "D2" } do
  T.expect(form .. " does not learn", errors(form), ">", 40)
end
T.expect("D1-2 learns", errors("D1-2"), "<", 40)
for _, form in ipairs { "D1-3", "D1-4" } do
  T.expect(form .. " reaches the paper's 10 px", errors(form), "<", 10)
end
