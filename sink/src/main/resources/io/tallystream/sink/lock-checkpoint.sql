SELECT shard FROM tallystream_checkpoints WHERE shard = :shard FOR UPDATE
