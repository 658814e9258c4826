--- tectum help NAME
local help = require("tectum.help")

---@param options { name: string }
return function(options)
  help.print(options.name)
end
