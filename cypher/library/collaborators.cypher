// Who an author writes with.
// $author (author)  An id or a name
// $limit = 10  How many rows
MATCH (author:Author) WHERE author.id = $author OR author.key = $author OR author.name = $author
MATCH (author)-[:WROTE]->(paper)<-[:WROTE]-(other)
WITH other, count(*) AS papers, min(paper.year) AS first_year, max(paper.year) AS last_year
RETURN other.id AS id, other.name AS name, papers, first_year, last_year
ORDER BY papers DESC, name, id LIMIT toInteger($limit)
