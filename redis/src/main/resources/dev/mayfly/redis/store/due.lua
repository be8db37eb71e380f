#!lua flags=no-writes
-- Returns the names of entries that are past their deadline, and the time until the next one is.
-- A server shows an entry during the millisecond of its deadline.
local names = redis.call('ZRANGE', due, '-inf', digits(now() - 1), 'BYSCORE', 'LIMIT', '0', ARGV[1])
local next = redis.call('ZRANGE', due, digits(now()), '+inf', 'BYSCORE', 'LIMIT', '0', '1', 'WITHSCORES')[2]
return {names, next and next + 1 - now() or -1}
