// A full text lists references that a dump leaves out.
UNWIND $rows AS row
MATCH (paper:Paper {key: row.key})
SET paper.reference_count = row.count
