// The organizations with the most papers.
MATCH (organization:Organization)
RETURN organization.id AS id, organization.name AS name, organization.country AS country,
       organization.kind AS kind, COUNT { (organization)<-[:AFFILIATED_WITH]-() } AS papers
ORDER BY papers DESC, id
LIMIT $limit
