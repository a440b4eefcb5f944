// A full text is known by a hash of its content.
CREATE CONSTRAINT fieldrank_FieldrankDocument_digest IF NOT EXISTS
FOR (document:FieldrankDocument) REQUIRE document.digest IS UNIQUE
