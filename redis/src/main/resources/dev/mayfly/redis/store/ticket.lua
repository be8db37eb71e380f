#!lua flags=allow-oom
-- Asks for the right to load an entry. Returns BUSY; {1, header} if it is granted, where the header
-- is that of a record to be refreshed; {token} of the load that is running; or the record, if only
-- an absent entry is wanted. With no time, it grants nothing.
local token, millis, purpose = ARGV[2], tonumber(ARGV[3]), ARGV[4]
local ignoresRecord, callerTime = ARGV[5] ~= '', tonumber(ARGV[6])
if isLeased() then
  return BUSY
end
local record = not ignoresRecord and purpose ~= 'RELOAD' and redis.call('GET', entry)
local running = ticket and ticket.token ~= token and ticket.ends > now()
  and (ticket.state == 'T' or purpose == 'WATCH')
local header = ''
if purpose == 'REFRESH' then
  if not record or (refreshAtOf(record) > callerTime and not (ticket and ticket.token == token)) then
    return BUSY
  end
  -- Readers stop asking. If the holder dies, the entry is due again when its ticket has run out.
  setRefreshAt(record, callerTime + millis)
  header = string.sub(record, 1, headerEnd(record))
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
saveLease(ticketField, {state = state, ends = now() + millis, token = token})
return {1, header}
