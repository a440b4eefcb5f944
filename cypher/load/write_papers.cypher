// Writes papers with all their relationships, so that each is either wholly old or wholly new.
UNWIND $rows AS row
MATCH (paper:Paper {key: row.key})
SET paper += row.properties
WITH paper, row
CALL (paper) { MATCH (paper)-[old:CITES|PUBLISHED_IN|AFFILIATED_WITH]->() DELETE old }
CALL (paper) { MATCH (paper)<-[old:WROTE|ALIAS_OF]-() DELETE old }
CALL (paper, row) {
  UNWIND row.CITES AS link
  MATCH (cited:Paper {key: link[0]})
  CREATE (paper)-[citation:CITES]->(cited) SET citation = link[1]
}
CALL (paper, row) {
  UNWIND row.WROTE AS link
  MATCH (author:Author {key: link[0]})
  CREATE (author)-[wrote:WROTE]->(paper) SET wrote = link[1]
}
CALL (paper, row) {
  UNWIND row.PUBLISHED_IN AS link
  MATCH (venue:Venue {id: link[0]})
  CREATE (paper)-[:PUBLISHED_IN]->(venue)
}
CALL (paper, row) {
  UNWIND row.AFFILIATED_WITH AS link
  MATCH (organization:Organization {id: link[0]})
  CREATE (paper)-[:AFFILIATED_WITH]->(organization)
}
CALL (paper, row) {
  UNWIND row.ALIAS_OF AS link
  MATCH (alias:FieldrankAlias {key: link[0]})
  CREATE (alias)-[:ALIAS_OF]->(paper)
}
