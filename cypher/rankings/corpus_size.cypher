// How many papers and citations the corpus has.
RETURN COUNT { (:Paper) } AS papers, COUNT { ()-[:CITES]->() } AS citations
