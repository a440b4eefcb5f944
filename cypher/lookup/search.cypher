// The nodes whose title or name best answers a full-text search. Size is their citations or their papers.
CALL db.index.fulltext.queryNodes($index, $search, {limit: $limit}) YIELD node
RETURN id(node) AS node, coalesce(node.key, node.id) AS key, node.id AS id,
       coalesce(node.title, node.name) AS name, node.year AS year,
       COUNT { (node)<-[:CITES]-() } + CASE WHEN node:Paper THEN 0 ELSE COUNT { (node)--() } END AS size
