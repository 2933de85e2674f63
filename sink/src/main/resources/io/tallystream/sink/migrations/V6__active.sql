CREATE TABLE IF NOT EXISTS tallystream_active (
  day DATE NOT NULL,
  shard SMALLINT UNSIGNED NOT NULL,
  users BIGINT NOT NULL,
  PRIMARY KEY (day, shard),
  KEY by_shard (shard)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE ${collation} COMMENT '${owner}';
