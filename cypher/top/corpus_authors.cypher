// The leading authors of the corpus by their fractional credit, perhaps of some organizations or of a late start.
MATCH (each:Author) WHERE each.`influence` IS NOT NULL
WITH each, each.`influence` AS score
WHERE ($organizations IS NULL OR each.organization IN $organizations)
  AND ($started_after IS NULL OR each.first_year > $started_after)
RETURN id(each) AS node, score, each.`influence_error` AS error
ORDER BY score DESC, each.id, each.key LIMIT $limit
