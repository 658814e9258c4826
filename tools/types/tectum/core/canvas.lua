---@meta tectum.core.canvas
local core = {}

---@alias tectum.Color number[] Red, green, blue and perhaps alpha, in 0..1.

---@class tectum.Pen
---@field fill tectum.Color?
---@field stroke tectum.Color?
---@field width number?
---@field dash number?

---@class tectum.Font
---@field size number
---@field bold boolean?
---@field angle number? Degrees counterclockwise.

---@class tectum.Canvas
---@field line fun(self: tectum.Canvas, points: tectum.Point[], pen: tectum.Pen)
---@field polygon fun(self: tectum.Canvas, points: tectum.Point[], pen: tectum.Pen)
---@field circle fun(self: tectum.Canvas, center: tectum.Point, radius: number, pen: tectum.Pen)
---@field text fun(self: tectum.Canvas, at: tectum.Point, text: string, font: number|tectum.Font, color: tectum.Color)
---@field text_width fun(self: tectum.Canvas, text: string, font: number|tectum.Font): number
---@field image fun(self: tectum.Canvas, image: tectum.Image, box: tectum.Box, palette: [number, tectum.Color][]?)
---@field clip fun(self: tectum.Canvas, corner: tectum.Point?, opposite: tectum.Point?)
---@field finish fun(self: tectum.Canvas): string
---@field pixels fun(self: tectum.Canvas): tectum.Image
---@field close fun(self: tectum.Canvas)

---@param width integer
---@param height integer
---@return tectum.Canvas
function core.new(width, height) end

---@param format "svg"|"pdf"|"png"
---@param width integer In points.
---@param height integer
---@return tectum.Canvas
function core.page(format, width, height) end

return core
