--- What the specs of the media driver share: test pictures, comparisons, and JPEG files built by hand.
local T = require("tectum")
local assert = require("luassert")
local files = require("spec.support.files")
local media = require("tectum.core.media")
local support = {}

--- The rows of a picture whose samples are the results of `pixel(x, y)`.
function support.samples(width, height, pixel)
  local pixels = {}
  for i = 0, width * height - 1 do
    pixels[i + 1] = string.char(pixel(i % width, math.floor(i / width)))
  end
  return table.concat(pixels)
end

function support.image(width, height, pixel)
  local data = support.samples(width, height, pixel)
  return T.image({ width = width, height = height, format = #data == width * height and "gray" or "rgb", data = data })
end

function support.flat(width, height, ...)
  local pixel = string.char(...)
  local data = pixel:rep(width * height)
  return T.image({ width = width, height = height, format = #pixel == 1 and "gray" or "rgb", data = data })
end

--- A color that differs from pixel to pixel.
function support.speckle(x, y)
  return (x * 37 + y * 11) % 256, (x * 5 + y * 83) % 256, (x * y + 200) % 256
end

function support.shape(image)
  return ("%dx%d %s"):format(image.width, image.height, image.format)
end

function support.assert_pixel(expected, image, x, y, tolerance)
  local first = (y * image.width + x) * #expected
  local found = { image:bytes():byte(first + 1, first + #expected) }
  for channel, level in ipairs(expected) do
    assert.near(level, found[channel], tolerance, ("channel %d at (%d, %d)"):format(channel, x, y))
  end
end

--- `action` must raise an io error that names `path` and `cause`.
function support.assert_fails(path, cause, action, ...)
  local ok, err = pcall(action, ...)
  assert.is_false(ok, path .. " was accepted")
  assert.equal("io", err.kind)
  assert.matches(path, tostring(err), 1, true)
  assert.matches(cause, tostring(err), 1, true)
end

--- All images of a file, their times, and the reader's info.
function support.read_all(path)
  local reader, images, times = media.open(path), {}, {}
  for image, time in reader.read, reader do
    images[#images + 1], times[#times + 1] = image, time
  end
  local info = reader:info()
  reader:close()
  return images, times, info
end

--- A copy of a file that ends after `fraction` of its bytes.
function support.cut(path, fraction)
  local bytes = files.read(path)
  return files.write(path .. ".cut", bytes:sub(1, math.floor(#bytes * fraction)))
end

--- A whole number in `count` bytes, the highest first.
function support.big_endian(value, count)
  local bytes = ""
  for _ = 1, count do
    bytes, value = string.char(value % 256) .. bytes, math.floor(value / 256)
  end
  return bytes
end

-- JPEG after ITU-T T.81. Every 8x8 block is flat, so it holds one coefficient.

local function segment(marker, body)
  return string.char(0xFF, marker) .. support.big_endian(#body + 2, 2) .. body
end

local function binary(value, digits)
  return digits == 0 and "" or binary(math.floor(value / 2), digits - 1) .. string.char(48 + value % 2)
end

-- The Huffman code of a difference is its length in bits, in four digits.
local function difference_bits(difference)
  local length = 0
  while 2 ^ length <= math.abs(difference) do
    length = length + 1
  end
  return binary(length, 4) .. binary(difference < 0 and difference + 2 ^ length - 1 or difference, length)
end

local function scan(components, first, last, bits)
  local header = string.char(#components)
  for _, id in ipairs(components) do
    header = header .. string.char(id, 0)
  end
  local data = (bits .. ("1"):rep(-#bits % 8)):gsub("........", function(byte)
    return byte == "11111111" and "\255\0" or string.char(tonumber(byte, 2))
  end)
  return segment(0xDA, header .. string.char(first, last, 0)) .. data
end

--- A JPEG file. `blocks` holds rows of blocks, each a list of levels: { Y }, { Y, Cb, Cr } or Adobe's
--- inverted { C, M, Y, K }. Options: progressive, orientation (EXIF).
function support.jpeg(blocks, options)
  local END_OF_BLOCK = "0"
  local ids, components, previous, bits = {}, "", {}, ""
  for id in ipairs(blocks[1][1]) do
    ids[id], previous[id], components = id, 128, components .. string.char(id, 0x11, 0)
  end
  for _, row in ipairs(blocks) do
    for _, block in ipairs(row) do
      for id, level in ipairs(block) do
        bits = bits .. difference_bits(level - previous[id]) .. (options.progressive and "" or END_OF_BLOCK)
        previous[id] = level
      end
    end
  end
  local scans = scan(ids, 0, options.progressive and 0 or 63, bits)
  for _, id in ipairs(options.progressive and ids or {}) do
    scans = scans .. scan({ id }, 1, 63, END_OF_BLOCK:rep(#blocks * #blocks[1]))
  end
  local exif = "Exif\0\0MM\0*\0\0\0\8\0\1\1\18\0\3\0\0\0\1\0" .. string.char(options.orientation or 1) .. ("\0"):rep(6)
  local size = support.big_endian(8 * #blocks, 2) .. support.big_endian(8 * #blocks[1], 2)
  return table.concat({
    "\255\216",
    segment(0xE1, exif),
    #ids == 4 and segment(0xEE, "Adobe\0\100\0\0\0\0\0") or "",
    segment(0xDB, "\0" .. ("\8"):rep(64)),
    segment(options.progressive and 0xC2 or 0xC0, "\8" .. size .. string.char(#ids) .. components),
    segment(0xC4, "\0\0\0\0\12" .. ("\0"):rep(12) .. "\0\1\2\3\4\5\6\7\8\9\10\11"),
    segment(0xC4, "\16\1" .. ("\0"):rep(16)),
    scans,
    "\255\217",
  })
end

return support
