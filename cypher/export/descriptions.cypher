// What an exported file says of some papers, as columns.
MATCH (paper) WHERE id(paper) IN $nodes
RETURN collect(id(paper)) AS node, collect({
  id: paper.id, source: paper.source, title: paper.title, year: paper.year, doi: paper.doi, type: paper.type,
  authors: COLLECT { MATCH (author)-[wrote:WROTE]->(paper) WHERE author.name IS NOT NULL
                     RETURN author.name ORDER BY wrote.position },
  organizations: COLLECT { MATCH (paper)-[:AFFILIATED_WITH]->(each) RETURN each.name ORDER BY each.name },
  venue: head([(paper)-[:PUBLISHED_IN]->(venue) | venue.name])
}) AS paper
