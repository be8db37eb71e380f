#!lua flags=allow-oom
-- Stands in for access.lua while the slot moves, when a script can reach only one key. It leaves
-- alone a tagged entry, which must not outlive its tags' indexes.
local record = redis.call('GET', entry)
if record and string.sub(record, 1, 1) == '.' and not tagsIn(record) then
  redis.pcall('PEXPIRE', entry, ARGV[1])
end
return record
