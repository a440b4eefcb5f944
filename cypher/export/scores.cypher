// Some properties of some nodes, as columns.
MATCH (each) WHERE id(each) IN $nodes
RETURN collect(id(each)) AS node, collect([name IN $names | coalesce(toFloat(each[name]), 0.0 / 0.0)]) AS values
