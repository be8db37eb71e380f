-- Precedes every script that is given a bucket's keys. Each must name them all, or a cluster could
-- stop it halfway while the bucket moves.
local entry, control, log, due, shadow = unpack(KEYS)

local time
local function now()
  if not time then
    local clock = redis.call('TIME')
    time = clock[1] * 1000 + math.floor(clock[2] / 1000)
  end
  return time
end

-- A lease is a field of the control hash under its entry's name: "<state> <end> <token>". Its state
-- is P or A as the entry was present or absent when claimed, or X once a clearing has overtaken it.
-- A load's ticket has the same form, under "load <name>". Its state is T, or W if nobody waits for it.
local function parseLease(text)
  local state, ends, token = string.match(text or '', '^([PAXTW]) (%d+) (.+)$')
  return state and {state = state, ends = tonumber(ends), token = token}
end

local function saveLease(name, lease)
  redis.call('HSET', control, name, string.format('%s %d %s', lease.state, lease.ends, lease.token))
end

-- Makes a holder's write store nothing, unless it is the thread that is clearing.
local function overtake(name, lease, clearer)
  if string.sub(lease.token, 1, #clearer) ~= clearer then
    lease.state = 'X'
    saveLease(name, lease)
  end
end
