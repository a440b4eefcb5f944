// How many papers and citations the corpus has.
RETURN COUNT { (:Paper) } AS papers, COUNT { (:Paper)-[:CITES]->() } AS citations
