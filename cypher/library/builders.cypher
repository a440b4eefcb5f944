// Who builds on an author's work: the people whose citations of it weigh most. Self-citations and likely criticism are left out.
// $author (author)  An id, or a name that only one author has
// $limit = 10  How many rows
MATCH (author:Author) WHERE author.id = $author OR author.key = $author OR author.name = $author
WITH collect(author) AS found
UNWIND [each IN found WHERE size(found) = 1 OR each.key = $author] AS author
MATCH (author)-[:WROTE]->()<-[citation:CITES]-(citing)
WHERE citing.listed AND NOT citation.self_citation AND citation.local_factor > 0
  AND (citation.corrected OR coalesce(citation.criticism, 0) < 0.5)
WITH author, citing, count(*) AS citations, sum(citation.local_factor) AS weight,
     head(collect(CASE WHEN citation.citation_class >= 2 THEN head(citation.sentences) END)) AS sentence
MATCH (citing)<-[:WROTE]-(builder)
WITH author, builder, sum(citations) AS citations, sum(weight) AS weight, min(sentence) AS sentence
ORDER BY weight DESC, builder.name LIMIT toInteger($limit)
RETURN builder.id AS id, builder.name AS name,
       EXISTS { (builder)-[:WROTE]->(joint)<-[:WROTE]-(author) WHERE joint.listed } AS coauthor,
       citations, weight, sentence
