-- The join looks up each key alone. A WHERE may become a scan, and lock the rows of other shards.
DELETE <table> FROM (<selects>) AS doomed STRAIGHT_JOIN <table> FORCE INDEX (PRIMARY) ON <joins>
