--- Plain values as one line of text, between an emulator and whoever controls it. Strings may hold any bytes.
local messages = {}

function messages.encode(value)
  if type(value) == "table" then
    local fields = {}
    for key, inner in pairs(value) do
      fields[#fields + 1] = "[" .. messages.encode(key) .. "]=" .. messages.encode(inner)
    end
    return "{" .. table.concat(fields, ",") .. "}"
  elseif type(value) == "string" then
    return '"' .. value:gsub("[^%w /.:]", function(byte)
      return ("\\%03d"):format(byte:byte())
    end) .. '"'
  end
  return type(value) == "number" and ("%.17g"):format(value) or tostring(value)
end

function messages.decode(text)
  return assert(load("return " .. text, "=message", "t", { inf = math.huge }))()
end

return messages
