#!lua flags=no-writes
-- Returns a record, its deadline and the time that it has left, all as of one moment.
local entry = KEYS[1]
return {redis.call('GET', entry), redis.call('PEXPIRETIME', entry), redis.call('PTTL', entry)}
