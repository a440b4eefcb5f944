// What the leading paper cites, and the leaders among those that cite it.
MATCH (p:Paper) WHERE p.`influence` IS NOT NULL
WITH p ORDER BY p.`influence` DESC LIMIT 1
OPTIONAL MATCH (p)-[citation:CITES]-(other) WHERE other.`influence` IS NOT NULL
RETURN p, citation, other
ORDER BY other.`influence` DESC LIMIT 30
