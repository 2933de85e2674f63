-- A user belongs to one shard, so the sum counts nobody twice.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW daily_active AS
SELECT day, CAST(SUM(users) AS SIGNED) AS users FROM tallystream_active GROUP BY day;
