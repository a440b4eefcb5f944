// A paper whose DOI arrives from a preferred source keeps its node under the new key.
// Without a fingerprint it holds no record until it has been written again.
UNWIND $rows AS row
MATCH (paper:Paper {key: row.old})
SET paper.key = row.new, paper.fingerprint = null
WITH paper, row
MATCH (paper)<-[citation:CITES]-()
SET citation.reference = coalesce(citation.reference, row.old)
