#!lua flags=allow-oom
-- Asks for the right to load an entry. Returns BUSY; 1 if it is granted; the token of the load that
-- is running, in a list; or the record, if only an absent entry is wanted. With no time, it grants
-- nothing.
local token, millis, ifAbsent = ARGV[2], tonumber(ARGV[3]), ARGV[4] ~= ''
if isLeased() then
  return BUSY
end
local record = ifAbsent and redis.call('GET', entry)
if record then
  return record
elseif ticket and ticket.token ~= token and ticket.ends > now() then
  return {ticket.token}
elseif millis == 0 then
  return BUSY
end
-- A holder whose lease has run out must not write behind this load's back.
breakLease()
saveLease(ticketField, {state = 'T', ends = now() + millis, token = token})
return 1
