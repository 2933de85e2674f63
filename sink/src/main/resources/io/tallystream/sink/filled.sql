-- One bit for each table in which the shard has rows. It fails if a table or the view is gone.
SELECT EXISTS (SELECT 1 FROM item_stats FORCE INDEX (by_shard) WHERE shard = :shard)
  + 2 * EXISTS (SELECT 1 FROM item_daily FORCE INDEX (by_shard) WHERE shard = :shard)
  + 4 * EXISTS (SELECT 1 FROM reactions FORCE INDEX (by_shard) WHERE shard = :shard)
  + 8 * EXISTS (SELECT 1 FROM channel_stats FORCE INDEX (by_shard) WHERE shard = :shard)
  + 16 * EXISTS (SELECT 1 FROM tallystream_active FORCE INDEX (by_shard) WHERE shard = :shard)
  + EXISTS (SELECT 1 FROM daily_active WHERE FALSE)
