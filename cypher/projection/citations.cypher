// Projects some papers and the directed citations among them.
MATCH (paper) WHERE id(paper) IN $papers
OPTIONAL MATCH (paper)-[:CITES]->(cited) WHERE id(cited) IN $papers
WITH gds.graph.project($name, paper, cited) AS projected
RETURN projected.relationshipCount AS edges
