// How often some papers are cited in the whole corpus, as columns.
MATCH (paper) WHERE id(paper) IN $nodes
RETURN collect(id(paper)) AS node, collect(COUNT { (paper)<-[:CITES]-() }) AS citations
