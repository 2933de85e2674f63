-- Only this form of DELETE takes an index hint. A scan would lock the rows of other shards.
DELETE <table> FROM <table> FORCE INDEX (PRIMARY) WHERE <matches>
