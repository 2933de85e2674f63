-- Each shard has its own row for a user who has been banned or unbanned.
CREATE TABLE IF NOT EXISTS tallystream_bans (
  user_id VARCHAR(255) NOT NULL,
  shard SMALLINT UNSIGNED NOT NULL,
  banned BOOLEAN NOT NULL,
  PRIMARY KEY (user_id, shard),
  KEY by_shard (shard)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE ${collation} COMMENT '${owner}';
