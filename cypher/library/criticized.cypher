// The papers that are criticized most, each with its likeliest criticism. Only full texts can show this.
// $field = null  A field's name, or null for the whole corpus
// $records_only (flag) = false  Whether to leave out cited-only works
// $at_least = 25  The least confidence to list, in percent
// $limit = 10  How many rows
// Note: The confidence is a model's, from 0 to 1, and a citation is listed from $at_least%. Read the sentence: only a negative citation lowers a score, and many of the others are no criticism.
// The index on classes comes with the first full text. Until then there is nothing to look for.
WITH COUNT { (:FieldrankDocument) } + COUNT { (:FieldrankCitation) } AS texts WHERE texts > 0
MATCH (citing)-[citation:CITES WHERE citation.citation_class >= 0]->(paper)
WITH paper, citation, citing,
     CASE WHEN citation.corrected THEN toFloat(toInteger(citation.citation_class = 0))
          ELSE citation.criticism END AS confidence
WHERE (citation.citation_class = 0 OR 100 * confidence >= $at_least)
  AND ($field IS NULL OR EXISTS { (paper)-[:IN_FIELD]->(:Field {name: $field}) })
  AND NOT ($records_only AND coalesce(paper.cited_only, false))
WITH paper, citation, citing, confidence ORDER BY citation.citation_class > 0, confidence DESC, citing.id
WITH paper, sum(toInteger(citation.citation_class = 0)) AS negative_citations, head(collect(citation)) AS citation,
     collect({citing_id: citing.id, confidence: confidence,
              sentence: coalesce(citation.objection, head(citation.sentences))}) AS objections
RETURN paper.id AS id, paper.title AS title, paper.year AS year, negative_citations,
       size(objections) AS listed_citations, objections[0].citing_id AS citing_id,
       objections[0].confidence AS confidence,
       ['negative', 'related', 'uses', 'extends'][citation.citation_class]
         + CASE WHEN citation.corrected THEN ' (your correction)' ELSE " (a model's reading)" END AS class,
       objections[0].sentence AS sentence, objections, coalesce(paper.cited_only, false) AS cited_only
ORDER BY negative_citations DESC, confidence DESC, id LIMIT toInteger($limit)
