SELECT * FROM tallystream_checkpoints WHERE shard = :shard
