// A node's properties, and the papers that it has a share in, within a field or the corpus.
MATCH (each) WHERE id(each) = $node
RETURN properties(each) AS properties,
       [(each)-[:WROTE|AFFILIATED_WITH]-(paper:Paper)
        WHERE $field IS NULL OR EXISTS { (paper)-[:IN_FIELD]->(:Field {name: $field}) } | id(paper)] AS papers
