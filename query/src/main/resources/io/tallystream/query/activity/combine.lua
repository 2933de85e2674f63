#!lua flags=allow-oom
-- Combines groups of bitmaps. KEYS[2] is a scratch key, and the bitmaps follow. ARGV[2] is AND or OR;
-- ARGV[3] is what to ask of each result, BITCOUNT or GET; the sizes of the groups follow.
-- The scratch key never outlives the script, so neither replicas nor the AOF need to hear of it.
redis.set_repl(redis.REPL_NONE)
local replies = {}
local first = 3
for group = 4, #ARGV do
  local last = first + ARGV[group] - 1
  if first == last then
    replies[group - 3] = redis.call(ARGV[3], KEYS[first])
  else
    redis.call('BITOP', ARGV[2], KEYS[2], unpack(KEYS, first, last))
    replies[group - 3] = redis.call(ARGV[3], KEYS[2])
    redis.call('DEL', KEYS[2])
  end
  first = last + 1
end
return replies
