DROP TABLE IF EXISTS tallystream_migrations
