--- The columns of a gaze's rows, in their order.
-- stylua: ignore
return {
  "n", "time", "frame", "x", "y", "channel", "pan", "tilt",
  "error", "true_error", "hit", "learned", "reason", "confidence",
}
