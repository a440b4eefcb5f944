// Replaces the user's corrections, and leaves the ROR registry.
CALL () { MATCH (c:FieldrankCorrection) WHERE c.kind <> 'ror' DELETE c }
UNWIND $rows AS row
CREATE (c:FieldrankCorrection)
SET c = row
