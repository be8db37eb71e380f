-- A shortcut that precedes all of write.lua, for a put that meets no lease, load, listener or tag.
-- It spares the server the shared routines and the clock, which are a third of such a put's cost.
do
  local entry, control = KEYS[1], KEYS[2]
  local name, record, ifAbsent, ifPresent, wantsOld = unpack(ARGV)
  local TAGGED = '^.r?%d*t'
  local fields = record ~= '' and wantsOld == '' and not string.find(record, TAGGED)
    and redis.call('HMGET', control, name, 'listening', 'load ' .. name)
  local old = fields and not fields[1] and not fields[2] and not fields[3]
    and redis.call('GETRANGE', entry, '0', '17')
  if old and not string.find(old, TAGGED) then
    local oldFlag = string.sub(old, 1, 1)
    local expiry = oldFlag == '' and ifAbsent or ifPresent
    -- A longer time to live may have to saturate.
    if string.sub(expiry, 1, 2) == '.+' and #expiry < 15 then
      redis.call('SET', entry, record, 'PX', string.sub(expiry, 3))
      return oldFlag ~= '' and oldFlag
    elseif expiry == '.=' and oldFlag == '.' then
      redis.call('SET', entry, record, 'KEEPTTL')
      return oldFlag
    end
  end
end
