// The citations that some papers receive from the field, or from the corpus, as columns.
// `made` counts the citations that the citing paper makes there.
OPTIONAL MATCH (field:Field {name: $field})
MATCH (cited)<-[citation:CITES]-(citing:Paper) WHERE id(cited) IN $nodes AND citing <> cited
  AND citation.evidence IS NOT NULL AND (field IS NULL OR EXISTS { (citing)-[:IN_FIELD]->(field) })
WITH field, citing, cited, min(citation) AS citation
RETURN collect(id(citing)) AS citing, collect(id(cited)) AS cited,
       collect(citation.local_factor) AS local_factor, collect(citation.self_citation) AS self_citation,
       collect(citation.evidence = 'fulltext') AS is_read,
       collect(CASE WHEN field IS NULL THEN COUNT { (citing)-[:CITES]->() }
                    ELSE COUNT { (citing)-[:CITES]->(other) WHERE EXISTS { (other)-[:IN_FIELD]->(field) } } END) AS made
