// Keeps full texts. One that is already kept stays as it is, but for what the user chose this time.
UNWIND $rows AS row
MERGE (document:FieldrankDocument {digest: row.digest})
ON CREATE SET document += row, document.corrections = '{}'
SET document.models = row.models, document.chosen = coalesce(row.chosen, document.chosen),
    document.origin = CASE row.origin WHEN 'added' THEN 'added' ELSE document.origin END
