--- What V4L2 cameras and streams share: frames that a thread of the driver collects.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local framing = require("tectum.cameras.framing")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local live = {}

local SLICE_S = 0.05 -- Of a wait, so that Ctrl-C is seen.
local MAX_AHEAD_S = 60

--- The settings of both.
---@param timeout_s number
---@return table<string, tectum.Setting>
function live.fields(timeout_s)
  return tables.merge(framing.fields, {
    latency = {
      type = "number",
      min = 0,
      max = 10,
      default = 0,
      help = "Seconds from the exposure to the camera's stamp; taken off each frame's time.",
    },
    timeout = {
      type = "number",
      min = 0.1,
      max = 3600,
      default = timeout_s,
      help = "Seconds without a good frame after which the camera counts as stalled.",
    },
    reconnect = {
      type = "number",
      min = 0,
      max = 86400,
      default = 10,
      off = true,
      help = "Seconds for which a camera that was lost is tried again.",
    },
  })
end

--- Returns a driver's answer, or raises its failure.
---@generic V
---@param name string
---@param answer V?
---@param message string?
---@param cause string?
---@return V
function live.checked(name, answer, message, cause)
  return answer or errors.device(cause or "refused", "camera %s: %s", name, message)
end

--- Reads until a frame's whole exposure, which is at most a period, comes after a time.
---@param camera { fps: number, live: boolean, read: fun(self: any): tectum.Frame? }
---@param after number As T.clock() gives it.
---@return tectum.Frame?
function live.read_after(camera, after)
  if not camera.live then
    errors.usage("read_after: this camera is a recording, and does not keep the time of T.clock()")
  elseif not (settings.is_finite(after) and after <= base.clock() + MAX_AHEAD_S) then
    errors.usage("read_after takes a T.clock() at most %s s ahead, not %s", MAX_AHEAD_S, errors.describe(after))
  end
  local frame = camera:read()
  while frame and frame.time - 1 / camera.fps < after do
    frame = camera:read()
  end
  return frame
end

---@class tectum.CameraStatus
---@field frames integer Those that were read.
---@field dropped integer Those between them that were not.
---@field damaged integer
---@field reconnects integer
---@field mode { format: string, width: integer, height: integer, fps: number, stride: integer? }
---@field [string] any

---@class tectum.LiveCamera
---@field name string Safe to print.
---@field width integer
---@field height integer
---@field fps number
---@field live boolean
---@field package device any
---@field package framing tectum.Framing
---@field package latency number
local Camera = { read_after = live.read_after }
Camera.__index = Camera

--- Returns once the device has its first frame. If that fails, it is closed.
---@param name string
---@param device any
---@param frames tectum.Framing
---@param values table
---@return tectum.LiveCamera
function live.new(name, device, frames, values)
  local camera = setmetatable({ name = name, device = device, framing = frames }, Camera)
  local ok, problem = pcall(camera.await, camera)
  if not ok then
    device:close()
    error(problem, 0)
  end
  local status = device:status()
  frames:fix_size(status.mode)
  camera.width, camera.height, camera.fps, camera.live = frames.width, frames.height, status.mode.fps, status.live
  camera.latency = status.live and values.latency or 0
  return camera
end

--- Whether `read` would return at once. Waits up to `seconds` for that, at most 1; by default not at all.
---@param seconds number?
---@return boolean
function Camera:ready(seconds)
  return self.device:wait(seconds or 0) ~= "not yet"
end

--- Waits for a frame; false at the end.
---@package
---@return boolean
function Camera:await()
  local state
  repeat
    state = live.checked(self.name, self.device:wait(SLICE_S))
  until state ~= "not yet"
  return state == "frame"
end

--- The next frame, { image, right, time, index }; nil at the end.
---@return tectum.Frame?
function Camera:read()
  while self:await() do
    local frame = self.device:take()
    if frame then
      frame.time = frame.time - self.latency
      return self.framing:apply(frame)
    end
  end
end

--- What a live camera has delivered and dropped so far.
---@return tectum.CameraStatus
function Camera:status()
  return self.device:status()
end

--- Frees the device.
function Camera:close()
  self.device:close()
end

return live
