// Marks rankings as finished or unfinished.
MATCH (ranking:FieldrankRanking) WHERE ranking.property IN $properties
SET ranking.finished = $finished
