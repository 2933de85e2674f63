-- Lets a feed find an item's newest likers. The index held the item and the kind already, so writes
-- cost no more. A table that would take longer than a migration may is left to the operator.
SET @change = IF(
  EXISTS (
    SELECT 1 FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND table_name = 'reactions' AND index_name = 'by_shard'
      AND column_name = 'reacted_at')
  OR (SELECT COUNT(*) FROM (SELECT 1 FROM reactions LIMIT 1000001) AS first_rows) > 1000000,
  'DO 0',
  'ALTER TABLE reactions DROP KEY by_shard, ADD KEY by_shard (shard, item_id, kind, reacted_at)');
PREPARE tallystream_change FROM @change;
EXECUTE tallystream_change;
DEALLOCATE PREPARE tallystream_change;
