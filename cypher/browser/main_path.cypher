// The main path: the chain of citations that most others run along, from the oldest paper to the newest.
MATCH (state:Fieldrank)
MATCH (holder:Fieldrank|Field) WHERE coalesce(holder.name, '') = coalesce($field, '')
  AND holder.main_path_revision = state.revision
UNWIND range(1, size(holder.main_path) - 1) AS step
MATCH (newer:Paper {key: holder.main_path[step]})-[citation:CITES]->(older:Paper {key: holder.main_path[step - 1]})
RETURN older, citation, newer ORDER BY step
