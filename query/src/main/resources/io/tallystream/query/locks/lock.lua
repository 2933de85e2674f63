-- Acquires, renews or releases one lock. Gives the fence if the token holds the lock, else 0.
-- On Kvrocks a key can expire in mid-script, so the lock is read once and written whole.
local lock, lastFence = KEYS[1], KEYS[2]
local action, token = ARGV[1], ARGV[2]
local holder, fence, lease = unpack(redis.call('HMGET', lock, 'token', 'fence', 'lease'))

if action == 'acquire' and not holder then
  -- The counter carries fences over a clock set back, and the clock over a counter that was lost.
  local time = redis.call('TIME')
  fence = math.max(time[1] * 1000000 + time[2], (redis.call('GET', lastFence) or 0) + 1)
  holder, fence = token, string.format('%.0f', fence)
  redis.call('SET', lastFence, fence)
end

if holder ~= token then
  return 0
elseif action == 'release' then
  redis.call('DEL', lock)
else
  lease = ARGV[3] or lease
  redis.call('HSET', lock, 'token', token, 'fence', fence, 'lease', lease)
  redis.call('PEXPIRE', lock, lease)
end
return tonumber(fence)
