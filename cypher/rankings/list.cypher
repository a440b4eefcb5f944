// The record of every ranking.
MATCH (ranking:FieldrankRanking)
RETURN properties(ranking) AS ranking ORDER BY ranking.property
