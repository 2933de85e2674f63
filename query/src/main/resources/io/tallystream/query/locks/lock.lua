-- Acquires, renews or releases one lock. Gives the fence if the token holds the lock, else 0.
local lock, lastFence = KEYS[1], KEYS[2]
local action, token, lease = ARGV[1], ARGV[2], ARGV[3]

if action == 'acquire' and redis.call('EXISTS', lock) == 0 then
  -- The counter carries fences over a clock set back, and the clock over a counter that was lost.
  local time = redis.call('TIME')
  local fence = math.max(time[1] * 1000000 + time[2], (redis.call('GET', lastFence) or 0) + 1)
  fence = string.format('%.0f', fence)
  redis.call('SET', lastFence, fence)
  redis.call('HSET', lock, 'token', token, 'fence', fence, 'lease', lease)
end

local held = redis.call('HMGET', lock, 'token', 'fence', 'lease')
if held[1] ~= token then
  return 0
elseif action == 'release' then
  redis.call('DEL', lock)
else
  lease = lease or held[3]
  redis.call('HSET', lock, 'lease', lease)
  redis.call('PEXPIRE', lock, lease)
end
return tonumber(held[2])
