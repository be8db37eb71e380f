-- Stores or removes an entry in one step, and returns its old record, or the first byte of that.
local record, ifAbsent, ifPresent, wantsOld = ARGV[2], ARGV[3], ARGV[4], ARGV[5] ~= ''
if isLeased() then
  return BUSY
end

local old = oldRecord(wantsOld)
if not old then
  reap()
end

-- An empty expiry leaves the entry alone, and an empty record removes it.
local expiry = old and ifPresent or ifAbsent
if expiry == '' then
  return old
elseif record ~= '' then
  overwrite(old, record, expiry)
else
  delete()
  if old then
    emit('REMOVED', old)
  end
end
breakLease()
return old and (wantsOld and old or flagOf(old))
