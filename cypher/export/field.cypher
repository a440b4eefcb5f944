// The internal id of every paper of a field, or of those that match its rules.
MATCH (:Field {name: $field})<-[membership:IN_FIELD]-(paper:Paper)
WHERE NOT $matches_only OR membership.reason = 'match'
RETURN collect(id(paper)) AS nodes
