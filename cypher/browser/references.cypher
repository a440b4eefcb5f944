// What the leading paper cites: every reference that is loaded. Papers that cite nothing here are passed over.
MATCH (p:Paper) WHERE p.`influence` IS NOT NULL AND p.listed AND EXISTS { (p)-[:CITES]->() }
WITH p ORDER BY p.`influence` DESC, p.id LIMIT 1
MATCH (p)-[citation:CITES]->(cited)
RETURN p, citation, cited
