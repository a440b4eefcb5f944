// Every field, with the number of papers that match it and that joined because it cites them.
MATCH (field:Field)
RETURN id(field) AS node, field.name AS name, field.definition AS definition, field.revision AS revision,
       coalesce(field.matched, 0) AS matched, coalesce(field.cited, 0) AS cited
ORDER BY name
