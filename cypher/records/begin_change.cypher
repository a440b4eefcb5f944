// Marks the graph as half changed, and every score as outdated.
MATCH (record:Fieldrank)
SET record.changing = $command, record.revision = record.revision + 1
WITH record
MATCH (ranking:FieldrankRanking)
SET ranking.outdated = true
