// A node's properties, and the ranked papers that it has a share in, best first.
MATCH (each) WHERE id(each) = $node
RETURN properties(each) AS properties, COLLECT {
  MATCH (each)-[:WROTE|AFFILIATED_WITH]-(paper) WHERE NOT each:Paper
  WITH id(paper) AS paper, paper[$property] AS score WHERE score IS NOT NULL
  RETURN paper ORDER BY score DESC
} AS papers
