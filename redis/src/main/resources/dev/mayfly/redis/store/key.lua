#!lua flags=no-writes
-- Returns a record without its value, unless a tag is given that it lacks.
local header, tag = readHeader(), ARGV[1]
local tags = header and tagsIn(header)
return header and (not tag or tags and tags[tag]) and not isOrphan(tags) and withoutValue(header) or false
