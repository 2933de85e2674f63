-- The hints keep its locks to the shard's own rows.
DELETE <table>
FROM (SELECT <keys> FROM <table> FORCE INDEX (by_shard) WHERE shard = :shard LIMIT :rows) AS doomed
STRAIGHT_JOIN <table> FORCE INDEX (PRIMARY) ON <joins>
