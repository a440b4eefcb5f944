// Deletes a field that has been emptied.
MATCH (field:Field {name: $name})
DELETE field
