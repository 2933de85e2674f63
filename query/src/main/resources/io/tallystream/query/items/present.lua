#!lua flags=no-writes
-- For each further key, a sorted set, that exists: its place among them from 0, and its highest
-- score. Most of a long range is often empty, which one command tells.
local present = {}
if redis.call('EXISTS', unpack(KEYS, 2)) > 0 then
  for k = 2, #KEYS do
    local best = redis.call('ZRANGE', KEYS[k], 0, 0, 'REV', 'WITHSCORES')[2]
    if best then
      present[#present + 1] = k - 2
      present[#present + 1] = best
    end
  end
end
return present
