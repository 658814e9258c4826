-- busted runs this first. Loading tectum makes its inner modules available to the specs.
local T = require("tectum")

-- busted unloads what a spec file required. A second copy of luv would crash once the first is collected, and a
-- second copy of a part would not know the first one's channels and errors.
require("luv").os_unsetenv("LD_PRELOAD") -- The shim for pseudo-terminals is for this process alone.
assert(T.gaze and T.channel)
