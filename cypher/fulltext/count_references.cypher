// A full text lists references that a dump leaves out. Loads respect that count, and null forgets it.
UNWIND $rows AS row
MATCH (paper:Paper {key: row.key})
SET paper.text_references = row.count
WITH paper WHERE paper.text_references > paper.reference_count
SET paper.reference_count = paper.text_references
