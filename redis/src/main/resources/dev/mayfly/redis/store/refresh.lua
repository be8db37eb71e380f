-- Reads and sets when a record is due for refresh.
local function refreshAtOf(record)
  return tonumber(string.match(record, '^.r(%d+)') or 0)
end

local function setRefreshAt(record, millis)
  local time = string.format('%015d', millis)
  if string.sub(record, 2, 2) == 'r' then
    redis.call('SETRANGE', entry, '2', time)
  else
    local stamped = string.sub(record, 1, 1) .. 'r' .. time .. string.sub(record, 2)
    redis.call('SET', entry, stamped, 'KEEPTTL')
  end
end

