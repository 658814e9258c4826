--- Keeps passwords and tokens out of what a run folder says about its run.
local lines = require("tectum.runs.lines")
local tables = require("tectum.tables")
local uv = require("luv")
local secrets = {}

secrets.MASK = "***"

local ENDINGS = { "password", "passwd", "passphrase", "secret", "token", "credentials?", "authorization", "signature" }
local KEY_KINDS = { "api", "access", "secret", "private" }
local WHOLE_NAMES = { auth = true, pass = true, pwd = true, sig = true }
local FILTERS = { low = true, high = true, band = true } -- As in low_pass.
local URL_ENDINGS = { "pas+", "passwo?r?d", "ps?wd?", "[?&]p" } -- What network cameras call a password.
local MIN_LENGTH = 6 -- Of a secret that is masked wherever it occurs; a shorter one is likely an ordinary word too.

local known ---@type string[]?

---@param name any
---@return boolean
local function is_secret(name)
  if type(name) ~= "string" then
    return false
  end
  local lower = name:lower()
  for _, ending in ipairs(ENDINGS) do
    if lower:find(ending .. "$") then
      return true
    end
  end
  for _, kind in ipairs(lower:find("key$") and KEY_KINDS or {}) do
    if lower:find(kind .. "[-_]?key$") then
      return true
    end
  end
  local is_filter = FILTERS[lower:match("(%a+)[-_]pass$")]
  return name ~= "PWD" and not is_filter and WHOLE_NAMES[lower:match("%w*$")] or false
end

--- The secrets met so far, starting with those of the environment, which a script may put in any text.
---@return string[]
local function known_secrets()
  if not known then
    known = {}
    for name, value in pairs(uv.os_environ()) do
      known[#known + 1] = #value >= MIN_LENGTH and is_secret(name) and value or nil
    end
  end
  return known
end

---@param secret string
---@return string
local function mask(secret)
  local list = known_secrets()
  if #secret >= MIN_LENGTH and not tables.find(list, secret) then
    list[#list + 1] = secret
  end
  return secrets.MASK
end

---@param user string Such as "me:password".
---@return string
local function mask_user(user)
  return "://" .. mask(user:match(":(.*)") or "") .. "@"
end

--- Text without the user and password of any URL. It guesses nothing, so it is safe on results.
---@param text string
---@return string
function secrets.hide_in_urls(text)
  return text:find("://", 1, true) and text:gsub("://([^%s/'\"]+)@", mask_user) or text
end

--- The same, and without any secret met before.
---@param text string
---@return string
function secrets.hide_in_data(text)
  text = secrets.hide_in_urls(text)
  for _, secret in ipairs(known_secrets()) do
    if text:find(secret, 1, true) then
      text = text:gsub(secret:gsub("%p", "%%%0"), secrets.MASK)
    end
  end
  return text
end

--- A URL without a password in its path or query, or one with a slash, which shows by leaving no number for a port.
---@param url string What follows the scheme.
---@return string
local function hide_login(url)
  url = url:gsub("^://([^/:@[]+:%d*[^%d/@][^@]*)@", mask_user)
  for _, ending in ipairs(URL_ENDINGS) do
    url = url:gsub("(" .. ending .. "=)([^&]+)", function(name, value)
      return name .. mask(value)
    end)
  end
  return url
end

--- The same as `hide_in_data`, and without the value in `token=abc`, `password = "abc"` or `Bearer abc`.
---@param text string
---@param key any The name that the text goes by.
---@return string
local function hide_text(text, key)
  if is_secret(key) then
    return mask(text)
  end
  text = secrets.hide_in_urls(text):gsub("://[^%s'\"]+", hide_login)
  text = text:gsub("%f[%w_]([%w_]+)(['\"]?%]?%s*[=:]%s*)(['\"])([^\n]-)%3", function(name, sign, mark, value)
    return is_secret(name) and name .. sign .. mark .. mask(value) .. mark or nil
  end)
  text = text:gsub("%f[%w_]([%w_]+)=([^%s&'\",;}]+)", function(name, value)
    return is_secret(name) and name .. "=" .. mask(value) or nil
  end)
  text = text:gsub("Bearer ([%w._~+/=-]+)", function(token)
    return "Bearer " .. mask(token)
  end)
  return secrets.hide_in_data(text)
end

--- A plain copy of any value, with its secrets masked.
---@generic V
---@param value V
---@return V
function secrets.hide(value)
  return lines.plain(value, hide_text)
end

--- The same for a command's words, where `--password` is followed by one.
---@param words string[]
---@return string[]
function secrets.hide_words(words)
  local hidden = {}
  for position, word in ipairs(words) do
    local name, value = word:match("^([-%w_.]+)=(.*)$")
    hidden[position] = is_secret(name) and name .. "=" .. mask(value)
      or hide_text(word, (words[position - 1] or ""):match("^%-[-%w_]+$"))
  end
  return hidden
end

--- Takes note of the secrets that a script is given, to mask them wherever they turn up.
---@param script tectum.Script
function secrets.learn(script)
  secrets.hide_words(script.arguments)
  secrets.hide_words(script.set)
  secrets.hide(script.text)
end

return secrets
