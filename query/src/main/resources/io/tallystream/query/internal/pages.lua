#!lua flags=no-writes
-- For each further key, a sorted set: its size, and up to ARGV[2] entries from the highest down.
-- ARGV then holds for each key the score and member to continue after, or two empty strings.

-- Lua's own < follows the server's locale.
local function below(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = a:byte(i), b:byte(i)
    if x ~= y then
      return x < y
    end
  end
  return #a < #b
end

-- A binary search among the entries that tie on the score. The member itself may be gone.
local function rankAfter(key, score, member)
  local low = redis.call('ZCOUNT', key, '(' .. score, '+inf')
  local high = redis.call('ZCOUNT', key, score, '+inf')
  while low < high do
    local middle = math.floor((low + high) / 2)
    if below(redis.call('ZRANGE', key, middle, middle, 'REV')[1], member) then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

local replies = {}
for k = 2, #KEYS do
  local key, score, member = KEYS[k], ARGV[2 * k - 1], ARGV[2 * k]
  local first = score == '' and 0 or rankAfter(key, score, member)
  replies[k - 1] = {
    redis.call('ZCARD', key),
    redis.call('ZRANGE', key, first, first + ARGV[2] - 1, 'REV', 'WITHSCORES'),
  }
end
return replies
