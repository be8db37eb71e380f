#!lua flags=allow-oom
-- Renews an instance's lease, appends its messages to the log, and returns the log's next page.
-- The log is small, so it runs on a full server too.
--
-- ARGV: the instance; its lease in ms, or 0 if it is leaving; the last id that it has read, or at
-- first a Unix time in ms; the newest id that it knows of, or ''; the size of a page; its messages.
-- Returns the id to go on from, the newest id, 1 if it has missed entries, and others' messages.
local log, members = KEYS[1], KEYS[2]
local me, term, cursor, known = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local MOST_BYTES, OVERHEAD, IDLE_MS = 4 * 1024 * 1024, 100, 3600 * 1000

-- An entry has a sender, a message, and the number of bytes that the log had taken by its end.
local FROM, MESSAGE, OFFSET = 2, 4, 6
local ORIGIN = 'origin'

local function first(command, from, to)
  return redis.call(command, log, from, to, 'COUNT', 1)[1]
end

local last = first('XREVRANGE', '+', '-')
local newest, offset = last and last[1], last and tonumber(last[2][OFFSET]) or 0
local grown = false

local function append(from, message)
  offset = offset + #message + OVERHEAD
  newest = redis.call('XADD', log, '*', 'from', from, 'message', message, 'offset', offset)
  grown = true
end

if not last then
  append(ORIGIN, '')
end

-- The empty message says that anything may have changed. It stands for those that were lost: with
-- the end of the log in a failover, or with an instance that went without leaving.
local lost = false
if known ~= '' and known ~= newest and not first('XRANGE', known, known) then
  local trimmed = first('XRANGE', '-', '+')[2][FROM] ~= ORIGIN and not first('XRANGE', '-', known)
  lost = not trimmed
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if term == 0 then
  redis.call('ZREM', members, me)
elseif redis.call('ZADD', members, now + term, me) == 1 then
  redis.call('PERSIST', log)
end
if redis.call('ZREMRANGEBYSCORE', members, '-inf', now) > 0 or lost then
  append('', '')
end

-- Reading comes before this instance's own burst can push its cursor out of the log.
if not string.find(cursor, '-', 1, true) then
  local before = first('XREVRANGE', '(' .. cursor .. '-0', '-')
  local start = before or first('XRANGE', '-', '+')
  cursor = (before or start[2][FROM] == ORIGIN) and start[1] or '0-1'
end
local missed = cursor ~= newest and not first('XRANGE', cursor, cursor)
local messages = {}
if missed then
  cursor = newest
elseif cursor ~= newest then
  for _, entry in ipairs(redis.call('XRANGE', log, '(' .. cursor, '+', 'COUNT', ARGV[5])) do
    cursor = entry[1]
    if entry[2][FROM] ~= me then
      messages[#messages + 1] = entry[2][MESSAGE]
    end
  end
end

local caughtUp = cursor == newest
for i = 6, #ARGV do
  append(me, ARGV[i])
end
if caughtUp then
  cursor = newest
end

while grown do
  local oldest = first('XRANGE', '-', '+')
  if offset - oldest[2][OFFSET] <= MOST_BYTES then
    break
  end
  redis.call('XDEL', log, oldest[1])
end

-- Only now, since each change of the log wakes all its readers.
if term == 0 and redis.call('EXISTS', members) == 0 then
  redis.call('PEXPIRE', log, IDLE_MS)
end
return {cursor, newest, missed and 1 or 0, messages}
