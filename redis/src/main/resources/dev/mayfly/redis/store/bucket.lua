-- Precedes every script that is given a bucket's keys, after header.lua. Each must name them all,
-- or a cluster could stop it halfway while the bucket moves.
local control, log, due, shadow = unpack(KEYS, 2)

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
-- Where the holder may be loading, a bar follows, and the digests of the tags invalidated meanwhile.
local function parseLease(text)
  if text then
    local state, ends, token, bar, stale = string.match(text, '^([PAXTW]) (%d+) ([^|]+)(|?)(.*)$')
    return state and {state = state, ends = tonumber(ends), token = token, stale = bar ~= '' and stale}
  end
end

local function saveLease(name, lease)
  local text = string.format('%s %d %s', lease.state, lease.ends, lease.token)
  redis.call('HSET', control, name, lease.stale and text .. '|' .. lease.stale or text)
end

local function digestOf(tag)
  return string.sub(redis.sha1hex(tag), 1, 12) .. ','
end

-- Whether a record has a tag that was invalidated while the lease or ticket was held.
local function isStale(record, lease)
  for tag in pairs(lease.stale and lease.stale ~= '' and tagsIn(record) or {}) do
    if string.find(lease.stale, digestOf(tag), 1, true) then
      return true
    end
  end
end

-- Precedes each new lease, so that those of killed processes do not pile up. A holder that is only
-- frozen has a minute more.
local function forgetSomeDead()
  local sample = redis.call('HRANDFIELD', control, '4', 'WITHVALUES')
  for i = 1, #sample, 2 do
    local ends = string.match(sample[i + 1], '^[PAXTW] (%d+) ')
    if ends and ends + 60000 < now() then
      redis.call('HDEL', control, sample[i])
    end
  end
end

-- Makes a holder's write store nothing, unless it is the thread that is clearing.
local function overtake(name, lease, clearer)
  if string.sub(lease.token, 1, #clearer) ~= clearer then
    lease.state = 'X'
    saveLease(name, lease)
  end
end
