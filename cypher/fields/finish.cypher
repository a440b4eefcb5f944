// Records that a field's papers were chosen at the present revision.
MATCH (field:Field {name: $name}), (record:Fieldrank)
SET field.revision = record.revision, field.matched = $matched, field.cited = $cited
