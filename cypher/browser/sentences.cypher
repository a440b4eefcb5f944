// Read citations that have a sentence. Type words of the cited paper's title between the quotes.
WITH '' AS words
MATCH (citing:Paper)-[citation:CITES]->(cited:Paper)
WHERE citation.citation_class IS NOT NULL
  AND all(word IN split(toLower(words), ' ') WHERE toLower(cited.title) CONTAINS word)
RETURN citing.caption AS citing, cited.title AS cited,
       ['negative', 'related', 'uses', 'extends'][citation.citation_class] AS class,
       CASE WHEN citation.corrected THEN 'your correction' ELSE "a model's reading" END AS according_to,
       head(citation.sentences) AS sentence
LIMIT 25
