// One property of some nodes that is a list of numbers, as columns.
MATCH (each) WHERE id(each) IN $nodes
RETURN collect(id(each)) AS node, collect(toFloatList([] + coalesce(each[$name], []))) AS value
