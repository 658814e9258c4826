--- T.image
return { new = require("tectum.core.image").new }
