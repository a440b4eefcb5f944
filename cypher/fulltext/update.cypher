// Sets properties of full texts.
UNWIND $rows AS row
MATCH (document:FieldrankDocument {digest: row.digest})
SET document += row
