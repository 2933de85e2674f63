-- The latest migration, or NULL if one has failed.
SELECT IF(MIN(success), MAX(CAST(version AS SIGNED)), NULL) FROM tallystream_migrations
