// The internal id of every paper of a field.
MATCH (:Field {name: $field})<-[:IN_FIELD]-(paper:Paper)
RETURN collect(id(paper)) AS nodes
