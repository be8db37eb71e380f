#!lua flags=allow-oom
-- Extends a lease if it is still the token's. With no time, it ends the lease or its booking.
local token, millis = ARGV[2], tonumber(ARGV[3])
if lease and lease.token == token then
  if millis > 0 then
    lease.ends = now() + millis
    saveLease(name, lease)
  else
    breakLease()
  end
elseif millis == 0 then
  local booking = parseLease(redis.call('HGET', control, nextTurn))
  if booking and booking.token == token then
    redis.call('HDEL', control, nextTurn)
  end
end
