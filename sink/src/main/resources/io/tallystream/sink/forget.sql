DELETE FROM tallystream_checkpoints WHERE shard = :shard
