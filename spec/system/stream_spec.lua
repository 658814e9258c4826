-- Live streams, from ffmpeg on loopback.
local T = require("tectum")
local files = require("spec.support.files")
local streams = require("spec.support.streams")
local uv = require("luv")
local webcam = require("spec.support.webcam")

local H264 = "-pix_fmt yuv420p -c libx264 -tune zerolatency -qp 5 -g 5"

describe("a live stream", function()
  local camera, pid

  local function stop_ffmpeg()
    if pid then
      uv.kill(pid, "sigkill")
    end
    pid = nil
  end

  local function send(url, coding)
    local command = 'ffmpeg -nostdin -v quiet -re -f lavfi -i "$0" -t 100 $1 -flush_packets 1 "$2"'
    pid = tonumber(files.output({ "sh", "-c", command .. " >/dev/null 2>&1 & echo $!", streams.COUNTER, coding, url }))
  end

  --- Serves one client.
  local function start_ffmpeg(url, coding)
    send(url, coding .. " -listen 1")
    local listening = ("0100007F:%04X 00000000:0000 0A"):format(tonumber(url:match(":(%d+)")))
    streams.await(function()
      return files.read("/proc/net/tcp"):find(listening)
    end)
  end

  local function open(keys)
    keys[1] = "stream"
    camera = T.camera(keys)
    return camera
  end

  after_each(function()
    stop_ffmpeg()
    if camera then
      camera:close()
    end
  end)

  it("gives the newest frame of live H.264, spaced by the sender's stamps, and names a stall", function()
    local url = "tcp://127.0.0.1:" .. streams.free_port()
    start_ffmpeg(url, H264 .. " -f mpegts")
    open({ url = url, latency = 5, width = 32, timeout = 3, reconnect = false })
    assert.same({ true, 32, 24, streams.FPS }, { camera.live, camera.width, camera.height, camera.fps })
    local first = camera:read()
    local frame, reads = first, 1
    while camera:status().dropped < 10 do
      uv.sleep(150)
      frame, reads = camera:read(), reads + 1
    end
    assert.equal(frame.index % 64, (streams.number_of(frame) - streams.number_of(first)) % 64)
    assert.equal(frame.index + 1 - reads, camera:status().dropped)
    assert.is_true(frame.time <= T.clock() - 5 and frame.time - first.time <= 1.01 * frame.index / streams.FPS)
    uv.kill(pid, "sigstop")
    assert.matches("no frame for 3 s", webcam.loss("stall", camera))
  end)

  it("reconnects to live MJPEG over HTTP, and gives up in the end", function()
    local url = "http://127.0.0.1:" .. streams.free_port() .. "/video"
    start_ffmpeg(url, "-f mpjpeg")
    local before = open({ url = url, reconnect = 60 }):read()
    stop_ffmpeg()
    while camera:ready(0.3) do
      before = camera:read()
    end
    send(url, "-f mpjpeg -listen 1")
    local after = camera:read_after(T.clock())
    assert.is_true(after.index > before.index and camera:status().reconnects == 1)
    camera:close()
    url = "http://127.0.0.1:" .. streams.free_port() .. "/video"
    stop_ffmpeg()
    start_ffmpeg(url, "-f mpjpeg")
    open({ url = url, reconnect = 0.1 })
    stop_ffmpeg()
    assert.matches("broke off.*did not come back", webcam.loss("hangup", camera))
  end)

  it("comes over RTSP with a password, and joins between key frames", function()
    local folder = files.folder()
    local server, site = streams.serve("rtsp_server", folder)
    finally(function()
      server:close()
      files.remove(folder)
    end)
    send("rtp://" .. site .. "?localaddr=127.0.0.1", H264 .. " -f rtp -rtpflags skip_rtcp")
    webcam.failure("permission", open, { url = "rtsp://ada:wrong@" .. site .. "/live" })
    local first = open({ url = "rtsp://ada:hunter2@" .. site .. "/live" }):read()
    local frame = camera:read_after(T.clock() + 0.3)
    assert.same({ true, 64, 48, 0 }, { camera.live, camera.width, camera.height, camera:status().damaged })
    assert.equal(frame.index % 64, (streams.number_of(frame) - streams.number_of(first)) % 64)
  end)
end)
