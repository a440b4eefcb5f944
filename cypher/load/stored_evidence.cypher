// What full texts and the user have said about citations.
MATCH (citing:Paper)-[citation:CITES]->(cited:Paper)
WHERE citation.evidence <> 'metadata'
RETURN citing.key AS citing, cited.key AS cited, properties(citation) AS reading
