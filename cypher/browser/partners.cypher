// An organization's ten main partners, with their three leading joint papers. Type words of its name between the quotes.
WITH '' AS words
MATCH (o:Organization) WHERE o.`influence` IS NOT NULL AND toLower(o.name) CONTAINS toLower(words)
WITH o ORDER BY o.`influence` DESC, o.id LIMIT 1
MATCH route = (o)<-[:AFFILIATED_WITH]-(p)-[:AFFILIATED_WITH]->(partner) WHERE p.`influence` IS NOT NULL AND p.listed
WITH partner, route ORDER BY p.`influence` DESC, p.id
RETURN partner.name AS name, count(*) AS joint_papers, collect(route)[..3] AS papers
ORDER BY joint_papers DESC, name LIMIT 10
