#!lua flags=no-writes
-- Runs one command on each further key. For each, ARGV holds its name, a count, and that many arguments.
local replies = {}
local at = 2
for k = 2, #KEYS do
  local last = at + 1 + tonumber(ARGV[at + 1])
  replies[k - 1] = redis.call(ARGV[at], KEYS[k], unpack(ARGV, at + 2, last))
  at = last + 1
end
return replies
