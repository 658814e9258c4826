--- The learner that fits a camera and a head to its saccades. It needs no settings.
local geometric = {}

--- Gains are positive: a joint that runs backward shows as a mirrored or rolled camera.
---@class tectum.Calibration
---@field calibrated boolean Whether there is a confirmed model. Without one, the other fields are absent.
---@field fov number? Degrees from the image's left edge to its right one.
---@field fx number? Px, as are fy, cx and cy.
---@field fy number?
---@field cx number?
---@field cy number?
---@field k1 number? Radial distortion, as in OpenCV and ROS's plumb_bob; it goes with k2.
---@field k2 number?
---@field roll number? Degrees that the camera is turned counterclockwise, seen from behind.
---@field mirrored boolean? The picture is flipped left to right.
---@field gain tectum.Pose? Real degrees per reported degree.
---@field backlash tectum.Pose? The whole play, in reported degrees.
---@field tilt_offset number? The real tilt at a reported 0, degrees.
---@field residual number? Px by which the latest saccades typically differed from the model.

---@type table<string, tectum.Setting>
geometric.fields = {}

return geometric
