// Puts what a full text says on a citation. A class that the user set yields only to the user,
// and what was read from a whole document never yields to loose sentences.
UNWIND $rows AS row
MATCH (citing:Paper {key: row.citing}), (cited:Paper {key: row.cited})
MERGE (citing)-[citation:CITES]->(cited)
ON CREATE SET citation.listed = false, citation.self_citation = row.self_citation
SET citation += CASE
  WHEN citation.corrected AND NOT coalesce(row.reading.corrected, false)
  THEN {sentences: coalesce(row.reading.sentences, citation.sentences)}
  WHEN citation.document IS NOT NULL AND row.reading.document IS NULL AND row.reading.corrected IS NULL THEN {}
  ELSE row.reading END
SET citation.evidence = 'fulltext'
WITH DISTINCT citing
WITH citing, COUNT { (citing)-[:CITES]->() } AS linked
WHERE linked > citing.reference_count
SET citing.reference_count = linked
