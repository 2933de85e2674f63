-- The index is too long for MySQL to order it by user too. So it gives the third newest time, and
-- only the likes from then on are sorted.
(SELECT item_id, reacted_at, user_id FROM reactions FORCE INDEX (by_shard)
WHERE shard = ? AND item_id = ? AND kind = 'like' AND reacted_at >= COALESCE(
  (SELECT reacted_at FROM reactions FORCE INDEX (by_shard)
   WHERE shard = ? AND item_id = ? AND kind = 'like' ORDER BY reacted_at DESC LIMIT 1 OFFSET 2),
  TIMESTAMP '1970-01-01 00:00:00')
ORDER BY reacted_at DESC, user_id DESC LIMIT 3)
