SELECT shard, banned FROM tallystream_bans WHERE user_id = ?
