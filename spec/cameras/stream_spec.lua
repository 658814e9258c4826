-- Network streams, from a small web server on loopback. Live ones are in spec/system/.
local T = require("tectum")
local files = require("spec.support.files")
local media = require("spec.support.media")
local pictures = require("spec.support.pictures")
local streams = require("spec.support.streams")
local uv = require("luv")
local webcam = require("spec.support.webcam")

describe("a stream", function()
  local folder, server, site, camera

  local function open(keys)
    keys[1] = "stream"
    camera = T.camera(keys)
    return camera
  end

  setup(function()
    folder = files.folder()
    server, site = streams.serve("web_server", folder)
    files.ffmpeg("-f lavfi -i %s -frames 40 -c ffv1 %s", streams.COUNTER, folder .. "/count.mkv")
  end)
  teardown(function()
    server:close()
    files.remove(folder)
  end)
  after_each(function()
    if camera then
      camera:close()
    end
  end)

  it("gives every frame of a recording, however slowly it is read, and then ends", function()
    assert.is_false(open({ url = "http://ada:hunter2@" .. site .. "/login/count.mkv" }).live)
    uv.sleep(100)
    for index = 0, 39 do
      local frame = camera:read()
      assert.same({ index, index }, { frame.index, streams.number_of(frame) })
      assert.near(index / streams.FPS, frame.time, 1e-6)
    end
    assert.is_nil(camera:read())
    assert.is_nil(camera:read())
  end)

  it("does not take a recording that is cut off for one that has ended", function()
    webcam.loss("hangup", open({ url = "http://" .. site .. "/cut/count.mkv" }))
  end)

  it("turns the picture by its rotation tag, the way that ffmpeg does", function()
    files.ffmpeg("-f lavfi -i testsrc=s=64x48 -frames 2 -pix_fmt yuv420p %s", folder .. "/plain.mp4")
    local turned = folder .. "/turned.mp4"
    files.ffmpeg("-i %s -c copy -metadata:s:v rotate=90 -movflags faststart %s", folder .. "/plain.mp4", turned)
    files.ffmpeg("-i %s -frames 1 %s", turned, folder .. "/upright.png")
    local image = open({ url = "http://" .. site .. "/turned.mp4" }):read().image
    assert.equal("48x64 rgb", media.shape(image))
    assert.is_true((image:plane("r") - T.image(folder .. "/upright.png"):plane("r")):abs():mean() < 0.02)
  end)

  it("explains each way of failing to start, and shows no password", function()
    files.write(folder .. "/page.html", "<html>Welcome</html>")
    files.write(folder .. "/list.ffconcat", "ffconcat version 1.0\nfile count.mkv\n")
    local playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nfile://%s/count.mkv\n#EXT-X-ENDLIST\n"
    files.write(folder .. "/list.m3u8", playlist:format(folder))
    for _, case in ipairs({
      { "permission", "http://ada:s3cret@" .. site .. "/login/count.mkv" },
      { "missing", "http://" .. site .. "/none.mkv?user=ada&pwd=s3cret" },
      { "missing", "http://" .. site .. "/none.mkv?pwd=x@s3cret" },
      { "missing", "rtsp://ada:x@s3cret@127.0.0.1:" .. streams.free_port() .. "/password=s3cret" },
      { "stall", "http://ada:s3cret@" .. site .. "/silent", 0.2 },
      { "unsupported", "http://" .. site .. "/page.html" },
      { "unsupported", "http://" .. site .. "/list.ffconcat" },
      { "unsupported", "http://" .. site .. "/list.m3u8" },
    }) do
      assert.not_matches("s3cret", webcam.failure(case[1], open, { url = case[2], timeout = case[3] }))
    end
  end)

  it("says how to write a password that has a slash, and that an address is no file", function()
    local message = pictures.refusal("usage", open, { url = "http://127.0.0.1:x/s3cret@" .. site })
    assert.matches("write those as %2F", message, 1, true)
    assert.not_matches("s3cret", message)
    assert.matches('{ "stream", url = ', pictures.refusal("usage", T.camera, "http://" .. site .. "/count.mkv"))
  end)

  it("takes only network protocols", function()
    local path = folder .. "/count.mkv"
    for _, url in ipairs({ path, "file://" .. path, "concat:" .. path, "ftp://ada:s3cret@" .. site }) do
      local message = pictures.refusal("usage", open, { url = url })
      assert.matches("starts with one of http://", message)
      assert.not_matches("s3cret", message)
    end
  end)
end)
