// Keeps a full text. One that is already kept stays as it is, but for what the user chose this time.
MERGE (document:FieldrankDocument {digest: $digest})
ON CREATE SET document.file = $file, document.record = $record, document.paragraphs = $paragraphs,
              document.cited = $cited, document.corrections = '{}'
SET document.models = $models, document.chosen = coalesce($chosen, document.chosen)
