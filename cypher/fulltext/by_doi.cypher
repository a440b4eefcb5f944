// The papers with these DOIs.
MATCH (paper:Paper) WHERE paper.doi IN $dois
RETURN paper.doi AS doi, paper.key AS key
