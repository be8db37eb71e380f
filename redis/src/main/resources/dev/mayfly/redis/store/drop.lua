-- Removes an entry, with or without an event, and returns whether there was one. Whoever holds it
-- must not bring it back. Given a tag, it spares an entry that lacks it.
local clearer, reports, tag = ARGV[2], ARGV[3] ~= '', ARGV[4]
local old = oldRecord(false)
if tag and not (carried and carried[tag]) then
  unlist(tag)
  return 0
end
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
