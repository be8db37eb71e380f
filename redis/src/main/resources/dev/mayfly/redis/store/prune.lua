-- Takes a name out of a tag's index, unless its entry is there and has the tag.
local tag = ARGV[2]
readCarried()
if not (carried and carried[tag]) then
  unlist(tag)
end
