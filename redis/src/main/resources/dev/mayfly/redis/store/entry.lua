-- Precedes every script on one entry, after tags.lua. A script keeps its writes if it fails, and
-- a full server refuses only a script's first write, so each checks first and stores before it logs.
local name = ARGV[1]

local ticketField = 'load ' .. name
local fields = redis.call('HMGET', control, name, 'listening', ticketField)
local lease = parseLease(fields[1])
local ticket = parseLease(fields[3])
-- Until when some JVM wants events. The log, the deadline index and the shadows end then too.
local listening = fields[2] and tonumber(fields[2]) > now() and fields[2]

-- The field, in a lease's form, that says who may claim the entry next.
local nextTurn = 'next ' .. name

local function isLeased()
  return lease and lease.ends > now()
end

-- A lease that has run out stays good for its holder until somebody else changes the entry.
local function breakLease()
  if lease then
    redis.call('HDEL', control, name)
  end
end

-- Every change of the value does this, so that a load which began before it stores nothing.
local function voidTicket()
  if ticket then
    redis.call('HDEL', control, ticketField)
  end
end

-- Returns the record, or just its header if nobody needs the rest.
local function oldRecord(whole)
  local record
  if whole or listening then
    record = redis.call('GET', entry)
  else
    record = readHeader()
  end
  carried = record and requireReachable(tagsIn(record))
  if isOrphan(carried) then
    redis.call('DEL', entry)
    retag(false)
    return false
  end
  return record
end

local function currentDeadline()
  local deadline = redis.call('PEXPIRETIME', entry)
  return deadline < 0 and NO_DEADLINE or deadline
end

-- An expiry is a flag (! if explicit, else .), then = to keep the deadline, + and a time to live,
-- or @ and a deadline. Returns the flag and the deadline, or nothing to keep both.
local function resolve(expiry)
  local flag, kind = string.sub(expiry, 1, 1), string.sub(expiry, 2, 2)
  if kind == '@' then
    return flag, tonumber(string.sub(expiry, 3))
  elseif kind == '+' then
    return flag, math.min(now() + string.sub(expiry, 3), NO_DEADLINE - 1)
  end
end

local function isPast(deadline)
  return deadline ~= NO_DEADLINE and deadline <= now()
end

local function flagOf(record)
  return string.sub(record, 1, 1) == '!' and '!' or '.'
end

-- The token of the claim that makes the changes, by which its JVM knows their events.
local origin = ''
-- The id of the last event that this script has logged.
local logged

-- Bounds the log in bytes, whoever has yet to read it. Each time it has grown by so much, the events
-- before the previous such checkpoint go. A few always stay, however large they are.
local function trimLog(sequence, bytes)
  local CHECKPOINT_BYTES, FEWEST_EVENTS = 2 ^ 20, 16
  if redis.call('HINCRBY', control, 'logged', digits(bytes)) > CHECKPOINT_BYTES then
    local id, at = string.match(redis.call('HGET', control, 'checkpoint') or '0-0 0', '(.+) (.+)')
    if sequence - at >= FEWEST_EVENTS then
      redis.call('XTRIM', log, 'MINID', id)
      redis.call('HSET', control, 'logged', '0', 'checkpoint', logged .. ' ' .. digits(sequence))
    end
  end
end

local function emit(type, old, new)
  if listening then
    local sequence = redis.call('HINCRBY', control, 'sequence', '1')
    old, new = old or '', new or ''
    logged = redis.call('XADD', log, '*', 'sequence', digits(sequence), 'type', type,
      'name', name, 'origin', origin, 'old', old, 'new', new)
    redis.call('PEXPIREAT', log, listening, 'NX')
    local OVERHEAD_BYTES = 32
    trimLog(sequence, OVERHEAD_BYTES + #name + #origin + #old + #new)
  end
end

-- Keeps the deadline index and the shadow in step with the entry.
local function index(record, deadline)
  if listening and record and deadline ~= NO_DEADLINE then
    redis.call('ZADD', due, digits(deadline), name)
    redis.call('HSET', shadow, name, record)
    redis.call('PEXPIREAT', due, listening, 'NX')
    redis.call('PEXPIREAT', shadow, listening, 'NX')
  elseif listening then
    redis.call('ZREM', due, name)
    redis.call('HDEL', shadow, name)
  end
end

local function delete()
  readCarried()
  redis.call('DEL', entry)
  retag(false)
  index(false)
  voidTicket()
end

-- For an absent entry: reports its expiry, unless that has been done or it went some other way.
local function reap()
  local deadline = listening and redis.call('ZSCORE', due, name)
  if deadline then
    local record = redis.call('HGET', shadow, name)
    index(false)
    if record and tonumber(deadline) <= now() then
      emit('EXPIRED', record)
    end
  end
end

-- Stores a record, as a change of the given type. If its deadline has passed, it then expires.
local function store(type, old, record, flag, deadline)
  if flagOf(record) ~= flag then
    record = flag .. string.sub(record, 2)
  end
  if isPast(deadline) then
    delete()
  else
    readCarried()
    local tags = requireReachable(tagsIn(record))
    if deadline == NO_DEADLINE then
      redis.call('SET', entry, record)
    else
      redis.call('SET', entry, record, 'PXAT', digits(deadline))
    end
    retag(tags, deadline)
    index(record, deadline)
    voidTicket()
  end
  if type then
    emit(type, old, record)
  end
  if isPast(deadline) then
    emit('EXPIRED', record)
  end
end

-- Stores a record in place of the old one, if any, with an expiry that may keep its deadline.
local function overwrite(old, record, expiry)
  local flag, deadline = resolve(expiry)
  if not flag then
    flag, deadline = flagOf(old or ''), currentDeadline()
  end
  store(old and 'UPDATED' or 'CREATED', old, record, flag, deadline)
end

-- Moves a present entry's deadline. Unlike store, it works on a full server.
local function move(record, flag, deadline)
  if isPast(deadline) then
    delete()
    emit('EXPIRED', record)
    return
  end
  readCarried()
  -- The deadline goes last: it may have come by then, and SETRANGE would create the key anew.
  redis.call('PERSIST', entry)
  if flagOf(record) ~= flag then
    redis.call('SETRANGE', entry, '0', flag)
  end
  if deadline ~= NO_DEADLINE then
    redis.call('PEXPIREAT', entry, digits(deadline))
  end
  retag(carried, deadline)
  index(record, deadline)
end

-- What a step returns in place of waiting for another's lease.
local BUSY = 0
