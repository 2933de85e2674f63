#!lua flags=no-writes
-- For each key from the third on, a sorted set: its size, up to ARGV[2] entries from the highest
-- down and, if ARGV[3] is 1, which of those are in KEYS[2], the set of hidden items. ARGV then
-- holds for each key the score and member to continue after, or two empty strings.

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

-- A search among the entries that tie on the score. The member itself may be gone. Kvrocks walks
-- to a rank, so the search goes in growing steps from the top, and never looks at the end of a long tie.
local function rankAfter(key, score, member)
  local function follows(rank)
    local entry = redis.call('ZRANGE', key, rank, rank, 'REV', 'WITHSCORES')
    return not entry[1] or tonumber(entry[2]) < tonumber(score) or below(entry[1], member)
  end
  local low = redis.call('ZCOUNT', key, '(' .. score, '+inf')
  local high, step = low, 1
  while not follows(high) do
    low, high, step = high + 1, high + step, 4 * step
  end
  while low < high do
    local middle = math.floor((low + high) / 2)
    if follows(middle) then
      high = middle
    else
      low = middle + 1
    end
  end
  return low
end

local marking = ARGV[3] == '1' and redis.call('EXISTS', KEYS[2]) == 1
local replies = {}
for k = 3, #KEYS do
  local key, score, member = KEYS[k], ARGV[2 * k - 2], ARGV[2 * k - 1]
  local first = score == '' and 0 or rankAfter(key, score, member)
  local entries = redis.call('ZRANGE', key, first, first + ARGV[2] - 1, 'REV', 'WITHSCORES')
  local hidden = {}
  for i = 1, marking and #entries or 0, 2 do
    if redis.call('SISMEMBER', KEYS[2], entries[i]) == 1 then
      hidden[#hidden + 1] = entries[i]
    end
  end
  replies[k - 2] = { redis.call('ZCARD', key), entries, hidden }
end
return replies
