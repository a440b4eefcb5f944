// Keeps the main path of a field, or of the corpus, for Browser. It holds until the papers change.
MATCH (state:Fieldrank)
MATCH (holder:Fieldrank|Field) WHERE coalesce(holder.name, '') = coalesce($field, '')
SET holder.main_path = $keys, holder.main_path_revision = state.revision
