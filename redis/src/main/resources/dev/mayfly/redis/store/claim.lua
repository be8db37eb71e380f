#!lua flags=allow-oom
-- Takes the lease, and returns the record, its deadline, the time, whether events are logged, and
-- the digests of the tags that were invalidated while its load ran.
-- A full server must grant it, or nothing could be removed under a claim.
-- In exchange for a ticket, it returns -1 if that is void.
local token, millis, overdue, traded = ARGV[2], ARGV[3], ARGV[4] ~= '', ARGV[5]
local repeated = lease and lease.token == token
if traded ~= '' and not repeated and not (ticket and ticket.token == traded) then
  return -1
end

-- A JVM's threads hand a key on faster than another JVM polls, so one that has waited long books
-- the next turn. The booking lapses unless it goes on polling.
local BOOKING_MILLIS = 250
local booking = parseLease(redis.call('HGET', control, nextTurn))
local bookedByAnother = booking and booking.ends > now() and booking.token ~= token
if not repeated and (isLeased() or bookedByAnother) then
  if overdue and not bookedByAnother then
    saveLease(nextTurn, {state = 'X', ends = now() + BOOKING_MILLIS, token = token})
  end
  return BUSY
elseif booking and not bookedByAnother then
  redis.call('HDEL', control, nextTurn)
end

local record = oldRecord(true)
local stale = repeated and lease.stale or traded ~= '' and ticket.stale or not record and ''
forgetSomeDead()
saveLease(name, {state = record and 'P' or 'A', ends = now() + millis, token = token, stale = stale})
if not record then
  reap()
end
if not record or traded ~= '' then
  voidTicket()
end
return {record, currentDeadline(), now(), listening and 1 or 0, stale or ''}
