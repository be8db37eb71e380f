#!lua flags=allow-oom
-- Tells a bucket's running loads that a tag is invalidated, since only their results show whether
-- they have it. A load that outlasts so many tags is overtaken whatever its own are.
local MOST_TAGS = 1000
local digest, clearer = digestOf(ARGV[1]), ARGV[2]
local fields = redis.call('HGETALL', control)
for i = 1, #fields, 2 do
  local field, lease = fields[i], parseLease(fields[i + 1])
  if lease and lease.stale and not string.find(lease.stale, digest, 1, true) then
    if #lease.stale < MOST_TAGS * #digest then
      lease.stale = lease.stale .. digest
      saveLease(field, lease)
    elseif lease.state == 'T' or lease.state == 'W' then
      redis.call('HDEL', control, field)
    else
      overtake(field, lease, clearer)
    end
  end
end
-- In the same step, so that a load is either told or found.
return redis.call('ZRANGE', KEYS[6], '0', ARGV[3])
