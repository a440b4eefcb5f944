// Whether any of these separately shipped citations is new, or has new sentences.
UNWIND $rows AS row
OPTIONAL MATCH (citation:FieldrankCitation {citing: row.citing, cited: row.cited})
WITH row, citation WHERE citation IS NULL OR (size(row.sentences) > 0 AND citation.sentences <> row.sentences)
RETURN true AS new LIMIT 1
