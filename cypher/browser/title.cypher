// Find a paper: type some words of its title between the quotes.
WITH '' AS words
MATCH (p:Paper) WHERE all(word IN split(toLower(words), ' ') WHERE toLower(p.title) CONTAINS word)
RETURN p, p.title AS title, p.year AS year, COUNT { (p)<-[:CITES]-() } AS citations
ORDER BY citations DESC, p.id LIMIT 10
