#!lua flags=allow-oom
-- Says that a JVM wants a bucket's events for a while yet, and trims those that all have read.
-- Returns whether they were being logged already, the id and sequence number of the latest, and a
-- mark while older entries may be missing from the deadline index. A JVM that has indexed them
-- hands the mark back.
local reader, readUpTo, ends = ARGV[1], ARGV[2], now() + ARGV[3]
local listening, sequence, unindexed =
  unpack(redis.call('HMGET', control, 'listening', 'sequence', 'unindexed'))
local wasLogging = listening and tonumber(listening) > now()
if not wasLogging then
  unindexed = string.format('%d', now())
  redis.call('HSET', control, 'unindexed', unindexed)
elseif unindexed == ARGV[4] then
  unindexed = false
  redis.call('HDEL', control, 'unindexed')
end

local latest = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
latest = latest and latest[1] or '0-0'

local position = string.match(readUpTo == '' and latest or readUpTo, '^%d+')
redis.call('HSET', control, 'listening', ends, reader, string.format('%d %s', ends, position))
for _, key in ipairs({log, due, shadow}) do
  redis.call('PEXPIREAT', key, ends)
end

local slowest = tonumber(position)
local fields = redis.call('HGETALL', control)
for i = 1, #fields, 2 do
  local readerEnds, readerPosition = string.match(fields[i + 1], '^(%d+) (%d+)$')
  if readerEnds and tonumber(readerEnds) <= now() then
    redis.call('HDEL', control, fields[i])
  elseif readerEnds then
    slowest = math.min(slowest, tonumber(readerPosition))
  end
end
redis.call('XTRIM', log, 'MINID', slowest)
return {wasLogging and 1 or 0, latest, sequence or '0', unindexed or ''}
