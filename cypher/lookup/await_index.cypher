// Waits until an index can be used.
CALL db.awaitIndex($index, 3600)
