std = "min" -- Only what both Luas have.
max_line_length = 120
self = false -- A method need not use its object.

files["spec"] = { std = "+busted" }
files["tools/types"] = { unused = false } -- Declarations only.
files["spec/emulator"] = { std = "luajit" }
