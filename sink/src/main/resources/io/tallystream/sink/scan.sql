SELECT <texts> FROM <table> FORCE INDEX (by_shard) WHERE shard = :shard
