local csv = require("tectum.csv")
local files = require("spec.support.files")

describe("reading a table", function()
  local folder
  setup(function()
    folder = files.folder()
  end)
  teardown(function()
    files.remove(folder)
  end)

  local function read(text)
    return csv.read(files.write(folder .. "/boxes.csv", text), { "frame", "x", "width" })
  end

  local function refuses(message, action, ...)
    local ok, err = pcall(action, ...)
    assert.is_false(ok)
    assert.matches(message, tostring(err), 1, true)
    assert.equal("io", err.kind)
  end

  for _, case in ipairs({
    { "a clean file", "frame,x,width\n0,1.5,30\n1,-2,4e1\n" },
    { "no last line ending", "frame,x,width\n0,1.5,30\n1,-2,40" },
    { "CRLF", "frame,x,width\r\n0,1.5,30\r\n1,-2,40\r\n" },
    { "CR", "frame,x,width\r0,1.5,30\r1,-2,40\r" },
    { "a byte-order mark", '\239\187\191"frame",x,width\n0,1.5,30\n1,-2,40\n' },
    { "semicolons and decimal commas", "frame;x;width\n0;1,5;30\n1;-2;40\n" },
    { "tabs", "note\tframe\tx\twidth\n\t0\t1.5\t30\na, b\t1\t-2\t40\n" },
    { "quotes", '"frame","x","note","width"\n"0","1.5","a ""b"",\nc",30\n1,-2,,"40"\n' },
    { "spaces", 'frame , x, " width "\n 0 , 1.5 , " 30 " \n1,-2,40\n' },
    { "other case, order and a short name", "W,Frame,X\n30,0,1.5\n40,1,-2\n" },
    { "empty rows and cells", "\nframe,x,width,\n\n0,1.5,30,,\n,,\n  \n1,-2,40\n\n" },
    { "a title", '"Ball" boxes, 5" wide; x and frame\n\nframe;x;width\n0;1.5;30\n1;-2;40\n' },
    { "NumPy's header", "# frame,x,width\n0,1.5,30\n1,-2,40\n" },
  }) do
    it("takes " .. case[1], function()
      assert.same({ { frame = 0, x = 1.5, width = 30 }, { frame = 1, x = -2, width = 40 } }, (read(case[2])))
    end)
  end

  it("counts the lines of titles, empty rows and quoted cells", function()
    assert.same({ 4, 6 }, select(2, read('title\r\nframe,x,width,note\r\n\r\n0,1,2,"a\r\nb"\r\n1,1,2\r\n')))
  end)

  for _, case in ipairs({
    { "boxes.csv: it is empty", "" },
    { "boxes.csv has no header", "0,1,2\n" },
    { "boxes.csv, line 2: the header lacks width", "title\nframe,x,wide\n0,1,2\n" },
    { "line 1: two columns mean width", "frame,x,w,width\n0,1,2,3\n" },
    { "line 3: x 'left' is not a number", "frame,x,width\n0,1,2\n1,left,2\n" },
    { "line 2: x '0x10' is not a number", "frame,x,width\n0,0x10,2\n" },
    { "line 2: x '1e999' is not a number", "frame,x,width\n0,1e999,2\n" },
    { "line 2: x '1,234' could have a decimal comma or a thousands separator", "frame;x;width\n0;1,234;2\n" },
    { "line 2: width is empty", "frame,x,width\n0,1\n" },
    { "line 2: the row has 4 cells, but the header has 3", "frame,x,width\n0,1,5,2\n" },
    { "line 2: a quote is never closed", 'frame,x,width\n0,"1,2\n1,1,2\n' },
    { "line 2: a quote is out of place", 'frame,x,width\n0,1"5,2\n' },
    { "line 2: the row is longer than 65536 bytes", "frame,x,width\n" .. (","):rep(70000) },
    { "is not UTF-8 text", "\255\254f\0r\0" },
  }) do
    it("says: " .. case[1], function()
      refuses(case[1], read, case[2])
    end)
  end

  it("names a file that cannot be read", function()
    refuses("none.csv: No such file", csv.read, folder .. "/none.csv", { "x" })
    refuses(folder .. ": Is a directory", csv.read, folder, { "x" })
  end)
end)
