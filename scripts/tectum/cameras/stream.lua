--- A network camera, or any other video that FFmpeg can fetch.
local core = require("tectum.core.camera")
local errors = require("tectum.errors")
local framing = require("tectum.cameras.framing")
local live = require("tectum.cameras.live")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local stream = {}

local SCHEMES = { "http", "https", "rtmp", "rtp", "rtsp", "srt", "tcp", "udp" }

--- The message leaves the value out, since it may hold a password.
---@param url string
---@param name string
---@return string
local function check_url(url, name)
  if not tables.find(SCHEMES, url:match("^(%l+)://[^%c]+$")) then
    errors.usage("%s must be one line that starts with one of %s://", name, table.concat(SCHEMES, "://, "))
  elseif url:find("^%l+://[^/?#:@[]+:%d*[^%d/?#@][^/?#@]*[/?#].*@") then -- The user would be taken for the host.
    errors.usage("%s has a / ? or # in its password; write those as %s", name, "%2F, %3F and %23")
  end
  return url
end

stream.schema = settings.declare(
  "camera",
  tables.merge(live.fields(10), {
    url = { type = "string", required = true, check = check_url, help = "Such as rtsp://user:password@host/path." },
    live = { type = "boolean", help = "False reads every frame, to the end; by default, whatever has a length." },
    fps = { type = "number", min = 0.1, max = 1000, help = "The stream's rate, if it states none or a wrong one." },
    transport = { type = "choice", choices = { "tcp", "udp" }, default = "tcp", help = "What carries RTSP's video." },
    verify = { type = "boolean", default = true, help = "False accepts any certificate of an HTTPS server." },
  })
)

--- Only the scheme, host and port: cameras also take passwords in the path and the query.
---@param url string
---@return string
local function name_of(url)
  local scheme, authority, rest = url:match("^(%l+://)([^/?#]*)(.*)$")
  return scheme .. (rest:find("@") and "..." or authority:match("[^@]*$"))
end

---@param given table
---@return tectum.LiveCamera
function stream.new(given)
  local values = stream.schema:resolve(given)
  local frames = framing.new(values)
  return live.new(name_of(values.url), core.stream(values.url, values, values.live), frames, values)
end

return stream
