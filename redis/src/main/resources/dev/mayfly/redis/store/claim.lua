#!lua flags=allow-oom
-- Takes the lease, and returns the record, its deadline, the time, and whether events are logged.
-- A full server must grant it, or nothing could be removed under a claim.
local token, millis = ARGV[2], ARGV[3]
if isLeased() and lease.token ~= token then
  return BUSY
end

local record = redis.call('GET', entry)
saveLease(name, {state = record and 'P' or 'A', ends = now() + millis, token = token})
if not record then
  reap()
end
return {record, currentDeadline(), now(), listening and 1 or 0}
