-- Makes a claim's change, and gives up the lease unless more will follow. Returns 0 if the lease is
-- no longer the claim's, and otherwise the id of the change's last event, or 1 if it has none.
local token, change, record, expiry, claimedDeadline, last = unpack(ARGV, 2)
if not lease or lease.token ~= token then
  return 0
end
origin = token

-- An entry that dies under a lease is still there for the holder, and its shadow has the old value.
local function claimedRecord()
  return listening and (redis.call('GET', entry) or redis.call('HGET', shadow, name))
end

if change == 'REMOVE' or (change == 'SET' and isStale(record, lease)) then
  local old = claimedRecord()
  delete()
  if old then
    emit('REMOVED', old)
  end
elseif change == 'DROP' or (lease.state == 'X' and change ~= 'NONE') then
  delete()
elseif change ~= 'NONE' then
  local flag, deadline = resolve(expiry)
  local current = redis.call('PEXPIRETIME', entry)
  if not flag then
    -- Readers may have moved it since the claim.
    flag = string.sub(expiry, 1, 1)
    deadline = current == -1 and NO_DEADLINE or current >= 0 and current or tonumber(claimedDeadline)
  end
  if change == 'SET' then
    local old = claimedRecord()
    store(old and 'UPDATED' or 'CREATED', old, record, flag, deadline)
  elseif current == -2 then
    store(false, false, record, flag, deadline)
  else
    move(record, flag, deadline)
  end
end

if last ~= '' then
  redis.call('HDEL', control, name)
end
return logged or 1
