-- Stores or removes an entry in one step, and returns its old record, or the first byte of that.
local record, ifAbsent, ifPresent, wantsOld = ARGV[2], ARGV[3], ARGV[4], ARGV[5] ~= ''
if isLeased() then
  return BUSY
end

local old
if wantsOld or listening then
  old = redis.call('GET', entry)
else
  old = redis.call('GETRANGE', entry, 0, 0)
  old = old ~= '' and old
end
if not old then
  reap()
end

-- An empty expiry leaves the entry alone, and an empty record removes it.
local expiry = old and ifPresent or ifAbsent
if expiry == '' then
  return old
elseif record ~= '' then
  local flag, deadline = resolve(expiry)
  if not flag then
    flag, deadline = flagOf(old or ''), currentDeadline()
  end
  store(old and 'UPDATED' or 'CREATED', old, record, flag, deadline)
else
  delete()
  if old then
    emit('REMOVED', old)
  end
end
breakLease()
return old and (wantsOld and old or flagOf(old))
