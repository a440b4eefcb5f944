// The citations that a source shipped apart from its papers.
MATCH (citation:FieldrankCitation)
RETURN citation.citing AS citing, citation.cited AS cited
