// Which of some papers are of certain years and venues. A limit that is null admits all.
MATCH (paper) WHERE id(paper) IN $nodes
  AND ($years IS NULL OR $years[0] <= paper.year <= $years[1])
  AND ($venues IS NULL OR any(venue IN [(paper)-[:PUBLISHED_IN]->(each) | id(each)] WHERE venue IN $venues))
RETURN collect(id(paper)) AS node
