-- Starts every read. KEYS[1] is the shard's checkpoint; ARGV[1] is the layout that the reader assumed.
local checkpoint = redis.call('HMGET', KEYS[1], 'ready', 'format', 'shards', 'zone')
if checkpoint[1] ~= '1' or table.concat(checkpoint, ' ', 2) ~= ARGV[1] then
  return false
end
