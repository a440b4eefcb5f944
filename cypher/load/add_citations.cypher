// Keeps separately shipped citations, since either paper may arrive later, or again.
UNWIND $rows AS row
MERGE (citation:FieldrankCitation {citing: row.citing, cited: row.cited})
ON CREATE SET citation.sentences = []
WITH citation, row WHERE size(row.sentences) > 0 AND citation.sentences <> row.sentences
SET citation.sentences = row.sentences, citation.unread = true
