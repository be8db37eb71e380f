#!lua flags=allow-oom
-- Asks for the right to load an entry. Returns BUSY; {1, record} if it is granted, where the record
-- is the one to be refreshed, without its value; {token} of the load that is running; or the record,
-- if only an absent entry is wanted. With no time, it grants nothing.
local token, millis, purpose = ARGV[2], tonumber(ARGV[3]), ARGV[4]
local ignoresRecord, callerTime = ARGV[5] ~= '', tonumber(ARGV[6])
if isLeased() then
  return BUSY
end
local record = not ignoresRecord and purpose ~= 'RELOAD' and oldRecord(true)
local running = ticket and ticket.token ~= token and ticket.ends > now()
  and (ticket.state == 'T' or purpose == 'WATCH')
local refreshed = ''
if purpose == 'REFRESH' then
  if not record or (refreshAtOf(record) > callerTime and not (ticket and ticket.token == token)) then
    return BUSY
  end
  -- Readers stop asking. If the holder dies, the entry is due again when its ticket has run out.
  refreshed = withoutValue(record)
  setRefreshAt(record, callerTime + millis)
elseif record then
  return record
end
if running then
  return {ticket.token}
elseif millis == 0 then
  return BUSY
end
-- A holder whose lease has run out must not write behind this load's back.
breakLease()
local state = purpose == 'WATCH' and 'W' or 'T'
forgetSomeDead()
saveLease(ticketField, {state = state, ends = now() + millis, token = token, stale = ''})
return {1, refreshed}
