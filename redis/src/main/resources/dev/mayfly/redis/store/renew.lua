#!lua flags=allow-oom
-- Extends a lease if it is still the token's. With no time, it ends the lease.
local token, millis = ARGV[2], tonumber(ARGV[3])
if lease and lease.token == token then
  if millis > 0 then
    lease.ends = now() + millis
    saveLease(name, lease)
  else
    breakLease()
  end
end
