// Which models made the stored readings. Only a model's reading has a score.
WITH COUNT { (:FieldrankDocument) } + COUNT { (:FieldrankCitation) } AS texts WHERE texts > 0
MATCH ()-[citation:CITES WHERE citation.citation_class >= 0]->()
WHERE citation.score IS NOT NULL
RETURN DISTINCT coalesce(citation.models, '') AS models, coalesce(citation.model_version, '') AS version
