-- Remembers a key's first request and, if one is given, its first reply. Gives what is remembered.
local key = KEYS[1]
local digest, time, lifetime, status = unpack(ARGV)

if redis.call('HSETNX', key, 'digest', digest) == 1 then
  redis.call('HSET', key, 'time', time)
  redis.call('PEXPIRE', key, lifetime)
end
if status then
  redis.call('HSETNX', key, 'status', status)
end
return redis.call('HMGET', key, 'digest', 'time', 'status')
