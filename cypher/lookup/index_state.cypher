// Whether an index exists and can be used.
SHOW INDEXES YIELD name, state WHERE name = $index
RETURN state
