// The internal id of every paper, in a few long lists.
MATCH (paper:Paper)
WITH id(paper) AS node
RETURN node / 500000 AS part, collect(node) AS nodes
