#!lua flags=allow-oom
-- Brings the deadline index up to date with an entry, and reports the entry if it has expired.
local record = redis.call('GET', entry)
if record then
  index(record, currentDeadline())
elseif not isLeased() then
  reap()
  if logged then
    breakLease()
  end
end
return logged and 1 or 0
