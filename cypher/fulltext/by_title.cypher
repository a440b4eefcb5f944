// For each full-text search, the papers whose titles answer it best.
UNWIND $searches AS search
CALL db.index.fulltext.queryNodes($index, search, {limit: $limit}) YIELD node
RETURN search, node.key AS key, node.title AS title
