// Every paper with its relationships, as a load wrote them, but without the long texts.
MATCH (paper:Paper)
RETURN paper {
  .key, .source, .id, .title, .year, .doi, .type, .retracted, .source_citations, .reference_count,
  .pending, .raw_venue, .raw_venue_id, .byline, .fingerprint,
  CITES: [(paper)-[citation:CITES]->(cited:Paper) | citation {
    .self_citation, .listed, .evidence, .reference, other: cited.key,
    local_factor: CASE citation.evidence WHEN 'metadata' THEN citation.local_factor END
  }],
  WROTE: [(paper)<-[wrote:WROTE]-(author:Author) | wrote {.*, other: author.key}],
  PUBLISHED_IN: [(paper)-[:PUBLISHED_IN]->(venue:Venue) | {other: venue.id}],
  AFFILIATED_WITH: [(paper)-[:AFFILIATED_WITH]->(organization:Organization) | {other: organization.id}],
  ALIAS_OF: [(paper)<-[:ALIAS_OF]-(alias:FieldrankAlias) | {other: alias.key}]
} AS paper
