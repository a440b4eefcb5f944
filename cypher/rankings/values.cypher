// Some properties of some nodes.
UNWIND $nodes AS node
MATCH (each) WHERE id(each) = node
RETURN node, [name IN $names | each[name]] AS values
