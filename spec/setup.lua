-- busted runs this first. Loading tectum makes its inner modules available to the specs.
require("tectum")
