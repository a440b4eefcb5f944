// Records rankings as unfinished, before their first score is written.
UNWIND $rankings AS given
MERGE (ranking:FieldrankRanking {property: given.property})
SET ranking = given
