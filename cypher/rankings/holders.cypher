// The nodes that hold any of some scores.
MATCH (node:Paper|Author|Organization|Venue)
WHERE any(name IN $properties WHERE node[name] IS NOT NULL)
RETURN collect(id(node)) AS nodes
