-- Adds one to each of many fields, in a write of its own.
for field = 1, 2000 do
  redis.call('HINCRBY', KEYS[1], field, 1)
end
return 1
