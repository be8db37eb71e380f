#!lua flags=allow-oom
-- Says that a JVM wants a bucket's events for a while yet, and trims those that all have read.
-- Returns for how much longer they were going to be logged, the id and sequence number of the
-- latest, and a mark while older entries may be missing from the deadline index. A JVM that has
-- indexed them hands the mark back.
local reader, readUpTo, ends = ARGV[1], ARGV[2], digits(now() + ARGV[3])
local latest = redis.call('XREVRANGE', log, '+', '-', 'COUNT', '1')[1]
latest = latest and latest[1] or '0-0'
local position = string.match(readUpTo == '' and latest or readUpTo, '^%d+')

local fields, state, slowest = redis.call('HGETALL', control), {}, tonumber(position)
for i = 1, #fields, 2 do
  state[fields[i]] = fields[i + 1]
  local readerEnds, readerPosition = string.match(fields[i + 1], '^(%d+) (%d+)$')
  if readerEnds and tonumber(readerEnds) <= now() then
    redis.call('HDEL', control, fields[i])
  elseif readerEnds and fields[i] ~= reader then
    slowest = math.min(slowest, tonumber(readerPosition))
  end
end

local left = math.max(0, (state.listening or 0) - now())
if left == 0 then
  state.unindexed = digits(now())
  redis.call('HSET', control, 'unindexed', state.unindexed)
elseif state.unindexed == ARGV[4] then
  state.unindexed = nil
  redis.call('HDEL', control, 'unindexed')
end

redis.call('HSET', control, 'listening', ends, reader, ends .. ' ' .. position)
for _, key in ipairs({log, due, shadow}) do
  redis.call('PEXPIREAT', key, ends)
end
if latest ~= '0-0' then
  redis.call('XTRIM', log, 'MINID', digits(slowest))
end
return {left, latest, state.sequence or '0', state.unindexed or ''}
