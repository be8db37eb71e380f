-- Sets a deadline if the options allow, and then returns the record.
local flag, deadline = resolve(ARGV[2])
local options = ARGV[3]
if isLeased() then
  return BUSY
end

local record = oldRecord(true)
local current = currentDeadline()
local function breaks(option, holds)
  return string.find(options, option, 1, true) and not holds
end
if not record and isPast(deadline) then
  voidTicket()
end
if not record
    or breaks('NX', current == NO_DEADLINE) or breaks('XX', current ~= NO_DEADLINE)
    or breaks('GT', deadline > current) or breaks('LT', deadline < current) then
  return false
end
move(record, flag, deadline)
breakLease()
return record
