--- Scratch folders, whole files and the ffmpeg command.
local files = {}

--- Runs a program, each argument as it is. Returns what it printed on both streams, and its exit status.
function files.run(arguments)
  local words = {}
  for i, argument in ipairs(arguments) do
    words[i] = "'" .. tostring(argument):gsub("'", [['\'']]) .. "'"
  end
  -- LuaJIT's pipes do not report the status.
  local pipe = assert(io.popen(table.concat(words, " ") .. [[ 2>&1; printf '\n%d' $?]]))
  local output, status = pipe:read("*a"):match("^(.*)\n(%d+)$")
  pipe:close()
  return output, tonumber(status)
end

--- The same, for a program that must succeed.
function files.output(arguments)
  local output, status = files.run(arguments)
  assert(status == 0, arguments[1] .. " failed: " .. output)
  return output
end

--- A new, empty folder. Give it to `files.remove` afterwards.
function files.folder()
  return (files.output({ "mktemp", "-d", "-t", "tectum-spec.XXXXXX" }):gsub("\n$", ""))
end

function files.remove(path)
  files.output({ "rm", "-rf", "--", path })
end

--- The names in a folder, hidden ones too, sorted.
function files.list(folder)
  local names = {}
  for name in files.output({ "ls", "-A", "--", folder }):gmatch("[^\n]+") do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

function files.exists(path)
  local file = io.open(path, "rb")
  return file ~= nil and file:close()
end

function files.read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = assert(file:read("*a"))
  file:close()
  return bytes
end

--- Returns `path`.
function files.write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  assert(file:close())
  return path
end

--- Runs ffmpeg and returns its output. `options` is split at spaces; each %s in it then takes one value,
--- which may hold spaces: files.ffmpeg("-f lavfi -i testsrc=d=1 %s", path)
function files.ffmpeg(options, ...)
  local arguments, values = { "ffmpeg", "-nostdin", "-y", "-v", "fatal" }, { ... }
  for word in options:gmatch("%S+") do
    arguments[#arguments + 1] = word:gsub("%%s", function()
      return table.remove(values, 1)
    end)
  end
  return files.output(arguments)
end

return files
