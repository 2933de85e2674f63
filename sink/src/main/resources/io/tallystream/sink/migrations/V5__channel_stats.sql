CREATE TABLE IF NOT EXISTS channel_stats (
  channel_id VARCHAR(512) NOT NULL,
  messages BIGINT NOT NULL,
  shard SMALLINT UNSIGNED NOT NULL,
  PRIMARY KEY (channel_id),
  KEY by_shard (shard)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE ${collation} COMMENT '${owner}';
