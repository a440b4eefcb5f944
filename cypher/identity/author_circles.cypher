// Each author's papers, co-authors and organizations: the evidence that two authors are one.
UNWIND $keys AS key
MATCH (author:Author {key: key})
RETURN key, author.orcid AS orcid,
  COLLECT { MATCH (author)-[:WROTE]->(paper) RETURN paper.key } AS papers,
  COLLECT { MATCH (author)-[:WROTE]->()<-[:WROTE]-(other) WHERE other.name IS NOT NULL RETURN DISTINCT other.name } AS coauthors,
  COLLECT { MATCH (author)-[wrote:WROTE]->() UNWIND wrote.organizations AS id RETURN DISTINCT id } AS organizations
