--- Joins streams that arrive at different rates, by the index of the frame that each packet came from.
local base = require("tectum.core.base")
local core = require("tectum.core.sync")
local errors = require("tectum.errors")
local settings = require("tectum.settings")
local tables = require("tectum.tables")
local sync = {}

---@param list table
---@param name string
---@return string[]
local function check_streams(list, name)
  local names, seen = {}, {}
  for key, stream in pairs(list) do
    if type(key) ~= "number" or key < 1 or key > #list or type(stream) ~= "string" then
      errors.usage(
        '%s must be a list of names, such as { "color", "motion" }, but has %s',
        name,
        errors.describe(stream)
      )
    elseif seen[stream] then
      errors.usage("%s names %s twice", name, errors.describe(stream))
    end
    names[key], seen[stream] = stream, true
  end
  return names
end

local COMMON = {
  streams = { type = "table", required = true, check = check_streams, help = "The names of 1 to 64 streams." },
  capacity = { type = "integer", min = 1, max = 1024, default = 16, help = "Packets kept per stream." },
  timeout = { type = "number", min = 0, default = 0.5, help = "Seconds of silence after which a stream is dead." },
  restart = {
    type = "integer",
    min = 1,
    max = 1e9,
    default = 32,
    help = "Two packets in a row that are more frames than this behind their stream begin a new count.",
  },
}

---@type table<string, tectum.Schema>
sync.schemas = {
  latest = settings.declare("sync", COMMON),
  exact = settings.declare("sync", COMMON),
  delayed = settings.declare(
    "sync",
    tables.merge(COMMON, {
      strict = {
        type = "boolean",
        default = false,
        help = "Wait for a frame after the requested one, as the paper prints it: the same sets, a frame later.",
      },
    })
  ),
  nearest = settings.declare(
    "sync",
    tables.merge(COMMON, {
      deadline = {
        type = "number",
        min = 0,
        default = 0.25,
        help = "Seconds to wait for slow streams, from the first arrival of the frame.",
      },
      reach = {
        type = "integer",
        min = 0,
        max = 1e9,
        default = 6,
        help = "A stream that is more frames than this from the request is left out.",
      },
    })
  ),
}

---@class tectum.SyncEntry
---@field index integer
---@field packet any

---@class tectum.SyncFigures
---@field sets integer
---@field spread number? Mean, in frames; nil before the first set.
---@field max_spread integer?
---@field age number? Mean seconds from a packet's arrival to its use.

---@class tectum.StreamStatus: tectum.SyncFigures
---@field received integer
---@field dropped integer Packets that left without having been in a set.
---@field duplicates integer
---@field restarts integer
---@field newest integer?
---@field live boolean

---@class tectum.SyncStatus: tectum.SyncFigures
---@field streams table<string, tectum.StreamStatus>

---@class tectum.Sync
---@field private buffers tectum.SyncBuffers
---@field private names string[]
---@field private packets table<integer, any> By ticket.
---@field private tickets integer
---@field private now number
local Sync = {}
Sync.__index = Sync

--- Buffers for streams that arrive at different times: { scheme, streams = names }.
---@param variant table { scheme, streams = names, ... }
---@return tectum.Sync
function sync.new(variant)
  local scheme, given = settings.variant("sync", variant, tables.keys(sync.schemas), "nearest")
  local values = sync.schemas[scheme]:resolve(given)
  local buffers = core.new(scheme, #values.streams, values)
  return setmetatable({ buffers = buffers, names = values.streams, packets = {}, tickets = 0, now = 0 }, Sync)
end

--- Adds a stream's packet for a frame, with the time of its arrival.
---@param stream string
---@param index integer The frame that the packet came from.
---@param packet any
---@param time number? Its arrival; by default T.clock().
function Sync:push(stream, index, packet, time)
  local position = tables.find(self.names, stream)
  if not position then
    return errors.unknown("sync", "stream", stream, self.names)
  end
  local ticket = self.tickets + 1 -- A refused push leaves its ticket to the next one.
  self.packets[ticket] = packet
  time = time or base.clock()
  self.buffers:push(position, index, ticket, time, self.packets)
  self.tickets, self.now = ticket, time
end

--- The packets for a frame, by stream; or nil and "not yet" or "too old".
---@param index integer
---@param now number? On the clock of `push`.
---@return table<string, tectum.SyncEntry>? set
---@return ("not yet"|"too old")? reason
---@return integer? oldest When too old, the index to continue from.
function Sync:pull(index, now)
  now = now or base.clock()
  local entries, reason, oldest = self.buffers:pull(index, now)
  self.now = now
  if oldest then
    return nil, reason, oldest
  elseif not entries then
    return nil, reason
  end
  local set = {}
  for position, entry in pairs(entries) do
    entry.packet = self.packets[entry.packet]
    set[self.names[position]] = entry
  end
  return set
end

--- The counts so far, for the whole and for each stream.
---@param now number? On the clock of `push`; by default the last time given to `push` or `pull`.
---@return tectum.SyncStatus
function Sync:status(now)
  local status, streams = self.buffers:status(now or self.now)
  status.streams = {}
  for position, name in ipairs(self.names) do
    status.streams[name] = streams[position]
  end
  return status
end

return sync
