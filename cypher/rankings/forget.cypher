// Deletes the records of rankings.
MATCH (ranking:FieldrankRanking) WHERE ranking.property IN $properties
DELETE ranking
