---@meta tectum.core.canvas
local core = {}

---@alias tectum.Color number[] Red, green, blue and perhaps alpha, in 0..1.

---@class tectum.Pen
---@field fill tectum.Color?
---@field stroke tectum.Color?
---@field width number?

---@class tectum.Canvas
---@field line fun(self: tectum.Canvas, points: tectum.Point[], pen: tectum.Pen)
---@field polygon fun(self: tectum.Canvas, points: tectum.Point[], pen: tectum.Pen)
---@field circle fun(self: tectum.Canvas, center: tectum.Point, radius: number, pen: tectum.Pen)
---@field text fun(self: tectum.Canvas, start: tectum.Point, text: string, size: number, color: tectum.Color)
---@field text_width fun(self: tectum.Canvas, text: string, size: number): number
---@field image fun(self: tectum.Canvas, image: tectum.Image, box: tectum.Box, palette: [number, tectum.Color][]?)
---@field pixels fun(self: tectum.Canvas): tectum.Image
---@field close fun(self: tectum.Canvas)

---@param width integer
---@param height integer
---@return tectum.Canvas
function core.new(width, height) end

return core
