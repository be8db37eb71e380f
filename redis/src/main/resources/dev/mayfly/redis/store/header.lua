-- Reads what comes before a record's value. Records.java has the grammar.
local entry = KEYS[1]

-- Redis 7.2.0 to 7.2.4 would hand a round number to a command in the form 1.8e+12.
local function digits(number)
  return string.format('%d', number)
end

-- Returns where a record's tags begin and end, counting from 1. It needs only the first 23 bytes.
local function tagSection(record)
  local at = string.sub(record, 2, 2) == 'r' and 18 or 2
  local length = string.match(record, '^t(%d%d%d%d%d)', at)
  return length and at + 6 or at, length and at + 5 + length or at - 1
end

-- Returns a record's tags as a set, or false if it has none or is damaged.
local function tagsIn(record)
  local at, last = tagSection(record)
  local tags = at <= last and {}
  while at <= last do
    local length = string.match(record, '^%d%d%d', at)
    if not length then
      return false
    end
    tags[string.sub(record, at + 3, at + 2 + length)] = true
    at = at + 3 + length
  end
  return tags
end

-- Returns the entry's record up to the end of its tags or a little further, or false.
local function readHeader()
  local header = redis.call('GETRANGE', entry, '0', '22')
  local _, last = tagSection(header)
  return header ~= '' and (last > #header and redis.call('GETRANGE', entry, '0', digits(last)) or header)
end

-- Returns the entry's record with an empty value, given its header.
local function withoutValue(header)
  local _, last = tagSection(header)
  local key = redis.call('GETRANGE', entry, digits(last), digits(last + 4))
  if #key == 5 and string.sub(key, 1, 1) == 'k' then
    last = last + 5 + struct.unpack('>I4', key, 2)
  end
  return redis.call('GETRANGE', entry, '0', digits(last + 1))
end

-- Returns what the keys of the bucket's tag indexes begin with, and the entry's name.
local function indexPrefix()
  local start, bucket, name = string.match(entry, '^(.-):entry:({.-}):(.*)$')
  return start .. ':tag:' .. bucket .. ':', name
end

-- No script can declare the indexes' keys, so a cluster does not hold it back while they move.
local function slotIsMoving()
  return type(redis.pcall('EXISTS', entry, string.sub(indexPrefix(), 1, -2))) == 'table'
end

-- A server that is short of memory can evict a tag's index and keep its entries. No invalidation
-- would find those orphans, so they count as evicted too.
local function isOrphan(tags)
  if tags then
    local prefix, name = indexPrefix()
    for tag in pairs(tags) do
      if not redis.pcall('ZSCORE', prefix .. tag, name) then
        return not slotIsMoving()
      end
    end
  end
  return false
end

