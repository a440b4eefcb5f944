// The papers with a pending reference to any key of the map.
MATCH (paper:Paper) WHERE any(key IN paper.pending WHERE $arrived[key])
RETURN collect(paper.key) AS keys
