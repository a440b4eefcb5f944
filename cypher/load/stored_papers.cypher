// What identifying papers, people and venues needs of each paper, in the order of `graphdb.load.stored`.
MATCH (paper) WHERE id(paper) IN $chunk
RETURN collect([
  paper.key, paper.doi, paper.raw_venue, paper.raw_venue_id, paper.byline, paper.fingerprint,
  [(paper)<-[w:WROTE]-(author) |
    [w.position, w.name, w.orcid, w.key, w.affiliations, w.affiliation_ids, w.organizations, author.key]],
  [(paper)-[:PUBLISHED_IN]->(venue) | [venue.id]]
]) AS rows
