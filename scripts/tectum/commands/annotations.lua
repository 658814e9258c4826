--- tectum annotations
return function()
  io.stdout:write(require("tectum.help.annotations").text())
end
