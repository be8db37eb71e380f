-- Returns a record and moves its deadline, unless that is explicit. Like any read, it never waits.
local record = oldRecord(true)
local flag, deadline = resolve(ARGV[2])
if record and (flag == '!' or flagOf(record) == '.') then
  if not isPast(deadline) then
    move(record, flag, deadline)
  elseif not isLeased() then
    move(record, flag, deadline)
    breakLease()
  end
end
return record
