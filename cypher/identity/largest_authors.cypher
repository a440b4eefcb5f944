// The named authors with the most papers.
MATCH (author:Author) WHERE author.name IS NOT NULL
RETURN author.key AS id, author.name AS name, COUNT { (author)-[:WROTE]->() } AS papers
ORDER BY papers DESC, id
LIMIT $limit
