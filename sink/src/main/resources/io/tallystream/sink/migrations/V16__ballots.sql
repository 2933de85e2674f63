-- The spread is a JSON object that says how many votes each value has.
CREATE TABLE IF NOT EXISTS tallystream_ballots (
  item_id VARCHAR(512) NOT NULL,
  name VARCHAR(64) NOT NULL,
  spread TEXT NOT NULL,
  shard SMALLINT UNSIGNED NOT NULL,
  PRIMARY KEY (item_id, name),
  KEY by_shard (shard)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE ${collation} COMMENT '${owner}';
