// The leading ones of some authors or organizations, with the limits of corpus_authors.
MATCH (each) WHERE id(each) IN $nodes
WITH each, each[$property] AS score
WHERE score IS NOT NULL
  AND ($organizations IS NULL OR each.organization IN $organizations)
  AND ($started_after IS NULL OR each.first_year > $started_after)
// Sorting by the score alone first spares reading the ids of all who are far from the top.
WITH each, score ORDER BY score DESC
WITH each, score ORDER BY score DESC, each.id, each.key LIMIT $limit
RETURN id(each) AS node, score, each[$property + '_error'] AS error
