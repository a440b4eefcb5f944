// Whether any load was of a partial corpus, and which sources have no citations.
MATCH (load:FieldrankLoad)
WITH load ORDER BY load.revision
RETURN true IN collect(load.partial) AS partial, coalesce(last(collect(load.without_citations)), []) AS sources_without_citations
