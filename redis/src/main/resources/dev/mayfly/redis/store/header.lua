-- Reads a record's optional sections: r and 15 digits, then t, 5 digits and that many bytes.
local function refreshAtOf(record)
  return string.sub(record, 2, 2) == 'r' and tonumber(string.sub(record, 3, 17)) or 0
end

local function headerEnd(record)
  local at = string.sub(record, 2, 2) == 'r' and 17 or 1
  local tagged = string.sub(record, at + 1, at + 1) == 't' and tonumber(string.sub(record, at + 2, at + 6))
  return tagged and at + 6 + tagged or at
end

local function setRefreshAt(record, millis)
  local digits = string.format('%015d', millis)
  if string.sub(record, 2, 2) == 'r' then
    redis.call('SETRANGE', entry, '2', digits)
  else
    local stamped = string.sub(record, 1, 1) .. 'r' .. digits .. string.sub(record, 2)
    redis.call('SET', entry, stamped, 'KEEPTTL')
  end
end

