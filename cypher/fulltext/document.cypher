// One full text, with its compressed paragraphs.
MATCH (document:FieldrankDocument {digest: $digest})
RETURN document.record AS record, document.paragraphs AS paragraphs, document.corrections AS corrections
