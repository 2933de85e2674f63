-- The primary key takes 3,069 of the 3,072 bytes that InnoDB allows.
CREATE TABLE IF NOT EXISTS reactions (
  kind ENUM('favorite', 'like') NOT NULL,
  item_id VARCHAR(512) NOT NULL,
  user_id VARCHAR(255) NOT NULL,
  reacted_at DATETIME(3) NOT NULL,
  shard SMALLINT UNSIGNED NOT NULL,
  PRIMARY KEY (item_id, kind, user_id),
  KEY by_shard (shard)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE ${collation} COMMENT '${owner}';
