// Who may criticize an author's work, the likeliest first, and in which words. Only full texts can show this.
// $author (author)  An id, or a name that only one author has
// $at_least = 25  The least confidence to list, in percent
// $limit = 10  How many rows
// Note: The confidence is a model's, from 0 to 1, and a citation is listed from $at_least%. Read the sentence: only a negative citation lowers a score, and many of the others are no criticism.
MATCH (author:Author) WHERE author.id = $author OR author.key = $author OR author.name = $author
WITH collect(author) AS found
UNWIND [each IN found WHERE size(found) = 1 OR each.key = $author] AS author
MATCH (author)-[:WROTE]->(paper)
WITH paper
MATCH (paper)<-[citation:CITES]-(citing)
WITH paper, citation, citing,
     CASE WHEN citation.corrected THEN toFloat(toInteger(citation.citation_class = 0))
          ELSE citation.criticism END AS confidence
WHERE citation.local_factor < 0 OR 100 * confidence >= $at_least
WITH paper, citation, citing, confidence
ORDER BY citation.local_factor > 0, confidence DESC, citing.id, paper.id LIMIT toInteger($limit)
RETURN paper.title AS title, citing.id AS citing_id, citing.title AS citing_title,
       [(citing)<-[:WROTE]-(critic) | critic.name] AS critics, confidence,
       ['negative', 'related', 'uses', 'extends'][coalesce(citation.citation_class, 0)]
         + CASE WHEN citation.corrected THEN ' (your correction)' ELSE " (a model's reading)" END AS class,
       coalesce(citation.objection, head(citation.sentences)) AS sentence, citation.sentences AS sentences
