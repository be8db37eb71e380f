#!lua flags=no-writes
-- Returns a record, its deadline and the time that it has left, all as of one moment.
local record = redis.call('GET', entry)
record = record and not isOrphan(tagsIn(record)) and record
return {record, redis.call('PEXPIRETIME', entry), redis.call('PTTL', entry)}
