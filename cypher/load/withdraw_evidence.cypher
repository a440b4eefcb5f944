// Takes what a full text said off a citation, and removes a citation that only the full text knew.
UNWIND $rows AS row
MATCH (:Paper {key: row.citing})-[citation:CITES]->(:Paper {key: row.cited})
SET citation = citation {.listed, .reference, .self_citation, evidence: 'metadata', local_factor: row.local_factor}
WITH citation WHERE NOT citation.listed
DELETE citation
