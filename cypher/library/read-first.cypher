// What to read first: the leading papers, oldest first.
// $records_only (flag) = false  Whether to leave out cited-only works
// $limit = 15  How many rows
// The record of the ranking names its field, so that field and score cannot disagree.
MATCH (ranking:FieldrankRanking {property: head(keys({`influence`: 0})), finished: true})
CALL (ranking) {
  WITH 1 AS corpus WHERE ranking.field IS NULL
  MATCH (paper:Paper) WHERE paper.`influence` IS NOT NULL
  WITH paper, paper.`influence` AS score WHERE paper.listed
    AND NOT ($records_only AND coalesce(paper.cited_only, false))
  RETURN paper, score ORDER BY score DESC, paper.id LIMIT toInteger($limit)
  UNION ALL
  MATCH (:Field {name: ranking.field})<-[:IN_FIELD]-(paper)
  WITH paper, paper.`influence` AS score WHERE score IS NOT NULL AND paper.listed
    AND NOT ($records_only AND coalesce(paper.cited_only, false))
  RETURN paper, score ORDER BY score DESC, paper.id LIMIT toInteger($limit)
}
RETURN paper.id AS id, paper.year AS year, paper.caption AS author_year, paper.title AS title, paper.doi AS doi, score,
       coalesce(paper.cited_only, false) AS cited_only
ORDER BY year, score DESC, id
