// The papers with an id, a key or a DOI.
CALL () {
  MATCH (paper:Paper {id: $text}) RETURN paper
  UNION MATCH (paper:Paper {key: $text}) RETURN paper
  UNION MATCH (paper:Paper {doi: $doi}) RETURN paper
  UNION MATCH (:FieldrankAlias {id: $text})-[:ALIAS_OF]->(paper) RETURN paper
  UNION MATCH (:FieldrankAlias {key: $text})-[:ALIAS_OF]->(paper) RETURN paper
}
RETURN id(paper) AS node, paper.key AS key, paper.id AS id, coalesce(paper.title, '') AS name,
       paper.year AS year, COUNT { (paper)<-[:CITES]-() } AS size
