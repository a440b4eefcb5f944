// The papers that one cites, on other evidence than a full text's.
MATCH (:Paper {key: $key})-[citation:CITES]->(cited:Paper)
WHERE citation.listed IS NULL OR citation.document IS NULL
RETURN cited.key AS key
