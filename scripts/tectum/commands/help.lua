--- tectum help NAME
local help = require("tectum.help")
local tables = require("tectum.tables")

---@param options { name: string, usage: string? } `usage` is that of the command of this name.
return function(options)
  if options.usage then
    print(options.usage)
  end
  if not options.usage or tables.find(help.names(), options.name) then
    io.stdout:write(options.usage and "\nIn Lua:\n" or "", help.text(options.name), "\n")
  end
end
