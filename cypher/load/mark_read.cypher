// Notes that these citations' sentences have been read.
UNWIND $rows AS row
MATCH (citation:FieldrankCitation {citing: row.citing, cited: row.cited})
REMOVE citation.unread
