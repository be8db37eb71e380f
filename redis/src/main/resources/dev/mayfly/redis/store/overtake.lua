#!lua flags=allow-oom
-- Overtakes a bucket's loads, and its claims whose state is among those given. It also forgets dead
-- holders' leases.
local states, clearer = ARGV[1], ARGV[2]
local fields = redis.call('HGETALL', control)
for i = 1, #fields, 2 do
  local name, lease = fields[i], parseLease(fields[i + 1])
  if lease and (lease.state == 'T' or lease.state == 'W' or lease.ends <= now()) then
    redis.call('HDEL', control, name)
  elseif lease and string.find(states, lease.state, 1, true) then
    overtake(name, lease, clearer)
  end
end
