#!lua flags=allow-oom
-- Extends the token's lease or ticket. With no time, it ends that, or the token's booking.
local token, millis = ARGV[2], tonumber(ARGV[3])
local booking = millis == 0 and parseLease(redis.call('HGET', control, nextTurn))
for field, held in pairs({[name] = lease, [ticketField] = ticket, [nextTurn] = booking}) do
  if held and held.token == token then
    if millis > 0 then
      held.ends = now() + millis
      saveLease(field, held)
    else
      redis.call('HDEL', control, field)
    end
  end
end
