--- T.map
return { new = require("tectum.core.map").new }
