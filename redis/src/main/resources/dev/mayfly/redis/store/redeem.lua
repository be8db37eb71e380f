-- Stores a load's result if its ticket is still good. Returns BUSY, 1 if it did, or -1.
local token, record, ifAbsent, ifPresent = unpack(ARGV, 2)
if not ticket or ticket.token ~= token then
  return -1
elseif isStale(record, ticket) then
  voidTicket()
  return -1
elseif isLeased() then
  return BUSY
end
local old = oldRecord(false)
if not old then
  reap()
end
overwrite(old, record, old and ifPresent or ifAbsent)
breakLease()
return 1
