// The citations of these papers that have a class.
MATCH (citing:Paper)-[citation:CITES]->(cited:Paper)
WHERE citing.key IN $keys AND citation.citation_class IS NOT NULL
RETURN citing.key AS citing, cited.key AS cited,
       citation {.local_factor, .citation_class, .score, .sentences, .document, .entries, .models, .corrected,
                 .corrected_at, .criticism, .objection, .model_version} AS reading
