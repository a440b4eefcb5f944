// The citations that some papers make, as columns.
MATCH (paper)-[citation:CITES]->(cited) WHERE id(paper) IN $nodes
RETURN collect(id(paper)) AS citing, collect(id(cited)) AS cited,
       collect(citation.local_factor) AS local_factor, collect(citation.self_citation) AS self_citation,
       collect(citation.evidence = 'fulltext') AS fulltext
