// Each edge of one type once, with one of its properties. Long lists travel far faster than rows.
CALL gds.graph.relationshipProperty.stream($name, $property, [$type])
YIELD sourceNodeId AS source, targetNodeId AS target, propertyValue AS value
WHERE source < target
RETURN collect(source) AS source, collect(target) AS target, collect(value) AS value
