// For each of these papers, the keys of the citers whose sentences have not been read.
UNWIND $nodes AS node
MATCH (citing:Paper)-[citation:CITES]->(cited:Paper)
WHERE id(cited) = node AND citation.citation_class IS NULL
RETURN node, cited.key AS key, collect(citing.key) AS citers
