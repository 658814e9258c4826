-- Rigs: which camera and head `--rig NAME` gives a script. Copy this file beside your scripts, or to ~/.config/tectum,
-- and keep what you own. It is plain data. Start with narrow limits, and run `tectum doctor --rig NAME --move`.
local webcam = { "v4l2", device = "/dev/video0", width = 348, height = 256 }

return {
  -- The simulator, with a later camera and looser gears than by default.
  worn = { camera = { "sim", latency = 0.08 }, head = { "sim", backlash = 0.3 } },

  -- Two Dynamixel X-series servos (Protocol 2.0). Count 2048 is 0 degrees; `zero` shifts that.
  dynamixel = {
    camera = webcam,
    head = {
      "dynamixel",
      device = "/dev/ttyUSB0", -- A name under /dev/serial/by-id survives replugging.
      pan = { id = 1, min = -70, max = 70 },
      tilt = { id = 2, min = -30, max = 30, invert = true },
    },
  },

  -- AX-12 or MX-28 servos (Protocol 1.0). An MX leaves the factory at 57600 baud, an AX at 1,000,000.
  dynamixel1 = {
    camera = webcam,
    head = {
      "dynamixel1",
      device = "/dev/ttyUSB0",
      baud = 1000000,
      pan = { id = 1, min = -70, max = 70 },
      tilt = { id = 2, min = -30, max = 30 },
    },
  },

  -- Feetech STS3215 servos. They all leave the factory with id 1: give one of them another first.
  feetech = {
    camera = webcam,
    head = {
      "feetech",
      device = "/dev/ttyACM0",
      pan = { id = 1, min = -70, max = 70 },
      tilt = { id = 2, min = -30, max = 30 },
    },
  },

  -- A FLIR PTU, on true RS-232.
  ptu = {
    camera = webcam,
    head = { "ptu", device = "/dev/ttyUSB0", pan = { min = -90, max = 90 }, tilt = { min = -30, max = 30 } },
  },

  -- A VISCA camera on the network. Its scale cannot be asked for, so name the model.
  visca = {
    camera = { "stream", url = "rtsp://camera.example/1", width = 348, height = 256 },
    head = {
      "visca",
      model = "evi-d70",
      device = "tcp://camera.example:5678",
      pan = { min = -90, max = 90 },
      tilt = { min = -30, max = 60 },
    },
  },

  -- Hobby servos on a Pololu Maestro, set to "USB Dual Port". They report no position, and jump on their first move.
  maestro = {
    camera = webcam,
    head = {
      "maestro",
      device = "/dev/ttyACM0",
      pan = { channel = 0, min = -45, max = 45 },
      tilt = { channel = 1, min = -30, max = 30 },
    },
  },

  -- A Pelco-D unit that takes absolute positions, on RS-485.
  pelco = {
    camera = webcam,
    head = { "pelco", device = "/dev/ttyUSB0", pan = { min = -90, max = 90 }, tilt = { min = -30, max = 10 } },
  },

  -- A pan-tilt webcam: one device is both.
  uvc = {
    camera = webcam,
    head = { "uvc", device = "/dev/video0", pan = { min = -60, max = 60 }, tilt = { min = -20, max = 20 } },
  },

  -- Another rig's head, with a side-by-side stereo camera.
  stereo = { like = "dynamixel", camera = { "v4l2", device = "/dev/video0", stereo = true } },
}
