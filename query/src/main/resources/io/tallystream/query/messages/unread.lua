#!lua flags=no-writes
-- The unread count and marker of the user ARGV[2] in channels. Each channel has three keys:
-- its markers, its messages, and the user's own messages.
local replies = {}
for k = 2, #KEYS, 3 do
  local marker = redis.call('HGET', KEYS[k], ARGV[2])
  local after = marker and '(' .. marker or '-inf'
  local all = redis.call('ZCOUNT', KEYS[k + 1], after, '+inf')
  local own = redis.call('ZCOUNT', KEYS[k + 2], after, '+inf')
  -- A message and its author's copy are two facts, which a batch's end may separate for a moment.
  replies[#replies + 1] = { math.max(0, all - own), marker }
end
return replies
