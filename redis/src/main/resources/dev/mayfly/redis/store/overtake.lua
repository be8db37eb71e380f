#!lua flags=allow-oom
-- Overtakes a bucket's loads, and its claims whose state is among those given: all of them, or those
-- in the fields that follow. It also forgets dead holders' leases.
local states, clearer = ARGV[1], ARGV[2]
local fields = #ARGV > 2 and {unpack(ARGV, 3)} or redis.call('HKEYS', control)
for _, field in ipairs(fields) do
  local lease = parseLease(redis.call('HGET', control, field))
  if lease and (lease.state == 'T' or lease.state == 'W' or lease.ends <= now()) then
    redis.call('HDEL', control, field)
  elseif lease and string.find(states, lease.state, 1, true) then
    overtake(field, lease, clearer)
  end
end
