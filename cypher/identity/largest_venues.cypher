// The venues with the most papers.
MATCH (venue:Venue)
RETURN venue.id AS id, venue.name AS name, COUNT { (venue)<-[:PUBLISHED_IN]-() } AS papers
ORDER BY papers DESC, id
LIMIT $limit
