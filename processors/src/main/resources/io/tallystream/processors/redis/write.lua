#!lua
-- Runs a batch of commands, the last of which stores the checkpoint, if we hold the shard's lock
-- and the checkpoint is the one we expect. The first line makes a full Redis refuse all of it.
-- KEYS: checkpoint, lock.
-- ARGV: token, lease in milliseconds, expected stamp ('' for any), new stamp, and then each
-- command after its length.
local ARGV, call, unpack = ARGV, redis.call, unpack

if call('GET', KEYS[2]) ~= ARGV[1] then
  return 'unlocked'
end
local stamp = call('HGET', KEYS[1], 'stamp')
if stamp == ARGV[4] then
  return 'done' -- The client has sent this batch again, after losing the reply.
end
if ARGV[3] ~= '' and stamp ~= ARGV[3] then
  return 'moved'
end

local at, last = 5, #ARGV
while at <= last do
  local finish = at + ARGV[at]
  call(unpack(ARGV, at + 1, finish))
  at = finish + 1
end
call('PEXPIRE', KEYS[2], ARGV[2])
return 'done'
