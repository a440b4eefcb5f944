// The leading authors, organizations or venues of a field, with the limits of corpus_authors.
MATCH (:Field {name: $field})<-[:IN_FIELD]-()-[link:WROTE|AFFILIATED_WITH|PUBLISHED_IN]-(each)
WHERE type(link) = $link
WITH DISTINCT each
WHERE each[$property] IS NOT NULL
  AND ($organizations IS NULL OR each.organization IN $organizations)
  AND ($started_after IS NULL OR each.first_year > $started_after)
RETURN id(each) AS node, each[$property] AS score, each[$property + '_error'] AS error
ORDER BY score DESC, each.id, each.key LIMIT $limit
