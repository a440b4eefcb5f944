// The papers that have a citation which these models read.
MATCH (citing:Paper)-[citation:CITES WHERE citation.citation_class >= 0]->()
WHERE citation.score IS NOT NULL
  AND coalesce(citation.models, '') = $models AND coalesce(citation.model_version, '') = $version
RETURN DISTINCT citing.key AS key
