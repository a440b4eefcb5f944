// Forgets full texts.
MATCH (document:FieldrankDocument) WHERE document.digest IN $digests
DELETE document
