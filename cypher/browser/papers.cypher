// Some papers, and what they are linked to.
MATCH (p:Paper)
WITH p LIMIT 5
OPTIONAL MATCH (p)-[link]->(other)
RETURN p, link, other LIMIT 50
