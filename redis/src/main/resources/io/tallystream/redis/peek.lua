#!lua flags=no-writes
-- Reads a shard's checkpoint and some cells at one moment.
-- KEYS: the checkpoint, then each cell's key. ARGV: each cell's shape and member.
-- Gives the checkpoint's fields, then for each cell its key's type, and its value or false.
local function value(key, type, shape, member)
  if shape == 'bitmap' then
    return type == 'string' and redis.call('GETBIT', key, member) == 1 and '1'
  elseif shape ~= type then
    return false
  elseif type == 'hash' then
    return redis.call('HGET', key, member)
  elseif type == 'set' then
    return redis.call('SISMEMBER', key, member) == 1 and '1'
  elseif type == 'zset' then
    local score = redis.call('ZSCORE', key, member)
    return score and string.format('%.17g', tonumber(score))
  end
  return '1'
end

local reply = {redis.call('HGETALL', KEYS[1])}
for i = 1, #KEYS - 1 do
  local type = redis.call('TYPE', KEYS[i + 1]).ok
  type = type == 'bitmap' and 'string' or type -- In Kvrocks a bitmap is a type of its own.
  reply[2 * i] = type
  reply[2 * i + 1] = value(KEYS[i + 1], type, ARGV[2 * i - 1], ARGV[2 * i])
end
return reply
