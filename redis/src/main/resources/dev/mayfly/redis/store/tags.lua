-- Keeps the tags' indexes in step with an entry. Each is a sorted set of a bucket's names by their
-- deadlines, and expires with the last of them, so it needs no running instance to go.
local NO_DEADLINE = 2 ^ 48 - 1

-- The tags that the entry has on the server: a set, false for none, or nil until they are read.
local carried

-- Comes before any change that would have to reach an index.
local function requireReachable(tags)
  if tags and slotIsMoving() then
    error(redis.error_reply('TRYAGAIN The slot is being migrated'))
  end
  return tags
end

local function readCarried()
  if carried == nil then
    carried = requireReachable(tagsIn(readHeader() or ''))
  end
end

local function expireWithLast(index)
  local last = tonumber(redis.call('ZRANGE', index, '-1', '-1', 'WITHSCORES')[2])
  if last == NO_DEADLINE then
    redis.call('PERSIST', index)
  elseif last then
    redis.call('PEXPIREAT', index, digits(last))
  end
end

local function unlist(tag)
  local prefix, name = indexPrefix()
  redis.call('ZREM', prefix .. tag, name)
  expireWithLast(prefix .. tag)
end

local function list(tag, deadline)
  local prefix, name = indexPrefix()
  local index, entryPrefix = prefix .. tag, string.sub(entry, 1, -#name - 1)
  if redis.call('ZADD', index, digits(deadline), name) == 1 then
    -- The server expires and evicts entries behind an index's back. Trying two names for each that
    -- is added keeps the evicted ones below half.
    redis.call('ZREMRANGEBYSCORE', index, '-inf', digits(now() - 1))
    for _, other in ipairs(redis.call('ZRANDMEMBER', index, '2')) do
      if redis.call('EXISTS', entryPrefix .. other) == 0 then
        redis.call('ZREM', index, other)
      end
    end
  end
  expireWithLast(index)
end

-- Follows a change of the entry, before which its tags must have been read.
local function retag(tags, deadline)
  if carried or tags then
    for tag in pairs(carried or {}) do
      if not (tags and tags[tag]) then
        unlist(tag)
      end
    end
    for tag in pairs(tags or {}) do
      list(tag, deadline)
    end
    carried = tags
  end
end

