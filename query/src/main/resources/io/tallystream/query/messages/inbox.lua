#!lua flags=no-writes
-- How channels, from ARGV[3] on, stand for the user ARGV[2]. KEYS[2] is the hash of read-alls and
-- KEYS[3] the user's inbox. Each channel has four keys: its markers, its messages, the user's own
-- messages, and its bodies. Each gets six replies: its entry in the inbox, the marker, the unread
-- count, and the id, time and author of its newest message.
local call, user = redis.call, ARGV[2]
local readAll = call('HGET', KEYS[2], user) or '0'
local seats = call('HMGET', KEYS[3], unpack(ARGV, 3))

-- A body's text comes last and may be long, so it is cut off unparsed. A quote within a JSON
-- string is escaped, so nothing in the author's id can pass for the start of the text.
local function author(body)
  if not body or body:sub(1, 7) ~= '{"user"' then
    return false
  end
  local text = body:find(',"text":', 1, true)
  return cjson.decode(text and body:sub(1, text - 1) .. '}' or body).user
end

local replies = {}
for i = 1, #seats do
  local k, at = 4 * i, 6 * i - 6
  local unread, marker = badge(KEYS[k], KEYS[k + 1], KEYS[k + 2], user, readAll)
  local last = call('ZRANGE', KEYS[k + 1], '0', '0', 'REV', 'WITHSCORES') -- Kvrocks walks to a rank.
  local id, time = last[1] or false, last[2] or false
  replies[at + 1], replies[at + 2], replies[at + 3] = seats[i], marker, unread
  replies[at + 4], replies[at + 5] = id, time
  replies[at + 6] = id and author(call('HGET', KEYS[k + 3], id))
end
return replies
