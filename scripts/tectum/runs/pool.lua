--- Worker processes for one sweep. Each is handed a trial's number, stores the trial itself, and answers when
--- it is ready for the next. One that dies or overruns costs only its trial, and is replaced.
local base = require("tectum.core.base")
local errors = require("tectum.errors")
local lines = require("tectum.runs.lines")
local process = require("tectum.core.process")
local statuses = require("tectum.statuses")
local uv = require("luv")
local pool = {}

local TICK_MS = 50
local GRACE_S = 1 -- After SIGTERM, for a trial to stop its head and close its recordings.

---@class tectum.PoolTask
---@field job table What a worker needs to reach the sweep.
---@field trials integer[]
---@field jobs integer
---@field timeout number?
---@field on_end fun(failure: tectum.Failure?) Called for each trial.
---@field on_tick fun()

---@class tectum.Worker
---@field handle any
---@field pid integer
---@field line any
---@field unread string
---@field trial integer?
---@field is_ready boolean? It has reached the sweep.
---@field deadline_s number? Of its trial.
---@field kill_s number? It has been asked to stop, and is killed then.

---@class tectum.Pool
---@field task tectum.PoolTask
---@field workers tectum.Worker[]
---@field events table[]
---@field handed_out integer
local Pool = {}
Pool.__index = Pool

--- Its line to us is descriptor 3. Our output is 4 and 5, which it takes up once it has reached the sweep.
function Pool:start_worker()
  local worker, job = { line = uv.new_pipe(false), unread = "" }, self.task.job
  local nothing = assert(uv.fs_open("/dev/null", "r+", 0))
  local options = {
    args = { "worker", job.folder },
    stdio = { nothing, nothing, nothing, worker.line, 1, 2 },
    cwd = job.directory,
    detached = true, -- Ctrl-C comes through us, once; and what a trial starts can be ended with it.
  }
  worker.handle, worker.pid = uv.spawn(uv.exepath(), options, process.mailbox(self.events, { self.on_exit, worker }))
  uv.fs_close(nothing)
  if not worker.handle then
    worker.line:close()
    errors.raise("io", "cannot start a worker: %s; try fewer with -j", worker.pid)
  end
  table.insert(self.workers, worker)
  worker.line:read_start(process.mailbox(self.events, { self.on_read, worker }))
  worker.line:write(lines.encode(job))
end

---@param worker tectum.Worker
function Pool:start_clock(worker)
  worker.deadline_s = self.task.timeout and base.clock() + self.task.timeout
end

---@param worker tectum.Worker
function Pool:hand_out(worker)
  worker.trial, worker.deadline_s = self.task.trials[self.handed_out + 1], nil
  if worker.trial then
    self.handed_out = self.handed_out + 1
    self:start_clock(worker)
  end
  worker.line:write(lines.encode({ trial = worker.trial }))
end

---@param worker tectum.Worker
---@param message table
function Pool:on_message(worker, message)
  if message.fatal then
    statuses.raise(message.status, message.fatal)
  elseif message.waiting then -- For the hardware, which is not the trial's own time.
    worker.deadline_s = nil
  elseif message.waiting == false then
    self:start_clock(worker)
  else
    if worker.trial then
      self.task.on_end(message.failure)
    end
    worker.is_ready = true
    self:hand_out(worker)
  end
end

---@param worker tectum.Worker
---@param _ string?
---@param text string?
function Pool:on_read(worker, _, text)
  local messages
  messages, worker.unread = lines.decode_all(worker.unread .. (text or ""))
  for _, message in ipairs(messages) do
    if not worker.kill_s then
      self:on_message(worker, message)
    end
  end
end

---@param worker tectum.Worker
---@param reason string
function Pool:fail(worker, reason)
  local trial = worker.trial
  worker.trial, worker.deadline_s = nil, nil
  if trial then
    self.task.on_end({ trial = trial, error = reason, status = "failed" })
  end
end

---@param number integer
---@return string
local function signal_name(number)
  for name, value in pairs(uv.constants) do
    if value == number and name:find("^SIG") and name ~= "SIGIOT" then
      return name
    end
  end
  return "signal " .. number
end

---@param worker tectum.Worker
---@param status integer
---@param signal integer
function Pool:on_exit(worker, status, signal)
  for position = #self.workers, 1, -1 do
    if self.workers[position] == worker then
      table.remove(self.workers, position)
    end
  end
  if worker.kill_s or worker.trial then
    uv.kill(-worker.pid, "sigkill")
  end
  worker.handle:close()
  worker.line:close()
  local how = signal ~= 0 and "was ended by " .. signal_name(signal) or ("exited with status %d"):format(status)
  if not worker.is_ready and not worker.kill_s then
    errors.raise("io", "a worker %s before it reached the sweep; the script must take the same path each time", how)
  end
  worker.kill_s = base.clock() -- Its last words may still be among the events, and must not earn it a trial.
  self:fail(worker, "its process " .. how)
end

---@param worker tectum.Worker
local function ask_to_stop(worker)
  if not worker.kill_s then
    worker.kill_s = base.clock() + GRACE_S
    uv.kill(-worker.pid, worker.trial and "sigterm" or "sigkill")
  end
end

--- Waits for news or a tick, and deals with it.
function Pool:turn()
  if not self.events[1] then
    uv.run("once")
  end
  while self.events[1] do
    local event = table.remove(self.events, 1)
    if event.tag then
      event.tag[1](self, event.tag[2], event[1], event[2])
    end
  end
  for _, worker in ipairs(self.workers) do
    if base.clock() > (worker.kill_s or math.huge) then
      uv.kill(-worker.pid, "sigkill")
    elseif base.clock() > (worker.deadline_s or math.huge) then
      ask_to_stop(worker)
      self:fail(worker, "it outlasted its time limit of " .. base.format(self.task.timeout) .. " s")
    end
  end
end

function Pool:work()
  local task = self.task
  repeat
    for _ = 1, math.min(task.jobs - #self.workers, #task.trials - self.handed_out) do
      self:start_worker()
    end
    self:turn()
    task.on_tick()
  until #self.workers == 0 and self.handed_out == #task.trials
end

--- Returns once every trial has ended and no worker is left, even if it raises.
---@param task tectum.PoolTask
function pool.run(task)
  local self = setmetatable({ task = task, workers = {}, events = {}, handed_out = 0 }, Pool)
  local ticker, broken_line = uv.new_timer(), uv.new_signal()
  ticker:start(TICK_MS, TICK_MS, process.mailbox(self.events))
  broken_line:start("sigpipe", process.mailbox(self.events)) -- Or writing to a dead worker would end us.
  local ok, problem = pcall(self.work, self)
  for _, worker in ipairs(self.workers) do
    ask_to_stop(worker)
    worker.trial, worker.deadline_s = nil, nil
  end
  while #self.workers > 0 do
    pcall(self.turn, self)
  end
  ticker:close()
  broken_line:close()
  uv.run("nowait") -- luv crashes at exit if a closed handle has not had a turn.
  if not ok then
    error(problem, 0)
  end
end

return pool
