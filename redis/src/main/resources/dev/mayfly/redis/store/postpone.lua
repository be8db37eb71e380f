#!lua flags=allow-oom
-- Sets when the entry of a failed refresh is due again, unless a write has made it fresh.
local record = ticket and ticket.token == ARGV[2] and redis.call('GET', entry)
if record then
  setRefreshAt(record, tonumber(ARGV[3]))
end
