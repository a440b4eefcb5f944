// Sets properties on nodes. Each row is an internal id and a map, in which null removes a property.
UNWIND $rows AS row
MATCH (node) WHERE id(node) = row[0]
SET node += row[1]
