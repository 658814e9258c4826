-- busted runs this first. Loading tectum makes its inner modules available to the specs.
require("tectum")

-- busted unloads what a spec file required. A second copy of luv would crash once the first is collected.
require("luv")
