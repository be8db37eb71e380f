-- Removes an entry, with or without an event, and returns whether there was one. Whoever holds it
-- must not bring it back.
local clearer, reports = ARGV[2], ARGV[3] ~= ''
local old = oldRecord(false)
if reports and not old then
  reap()
end
delete()
if reports and old then
  emit('REMOVED', old)
end
if lease then
  overtake(name, lease, clearer)
end
return old and 1 or 0
