-- Removes an entry without an event. Whoever holds it must not bring it back.
delete()
if lease then
  overtake(name, lease, ARGV[2])
end
