// The year of the newest papers of the corpus, past a few that may be dated ahead.
MATCH (paper:Paper) WHERE paper.year > 0
RETURN paper.year AS year ORDER BY year DESC SKIP $strays LIMIT 1
