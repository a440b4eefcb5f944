// A score that an algorithm left in a projection, in a few long lists.
CALL gds.graph.nodeProperty.stream($name, $property) YIELD nodeId, propertyValue
RETURN nodeId / 500000 AS part, collect(nodeId) AS node, collect(propertyValue) AS value
