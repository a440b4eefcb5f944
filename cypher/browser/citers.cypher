// The leading paper, and the thirty leaders among those that cite it.
MATCH (p:Paper) WHERE p.`influence` IS NOT NULL AND p.listed
WITH p ORDER BY p.`influence` DESC, p.id LIMIT 1
OPTIONAL MATCH (p)<-[citation:CITES]-(citing) WHERE citing.`influence` IS NOT NULL AND citing.listed
RETURN p, citation, citing
ORDER BY citing.`influence` DESC, citing.id LIMIT 30
