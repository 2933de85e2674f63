CREATE TABLE IF NOT EXISTS item_daily (
  item_id VARCHAR(512) NOT NULL,
  day DATE NOT NULL,
  likes BIGINT NOT NULL,
  favorites BIGINT NOT NULL,
  views BIGINT NOT NULL,
  shard SMALLINT UNSIGNED NOT NULL,
  PRIMARY KEY (item_id, day),
  KEY by_shard (shard)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE ${collation} COMMENT '${owner}';
